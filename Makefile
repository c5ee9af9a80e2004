# Each target sets up .venv first, so any of them works on a fresh machine with Python 3.11 or later.
PYTHON ?= python3
# How many test files run side by side. Each process may hold a large model.
JOBS ?= 2
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test test-services lint

run: .venv/.installed
	$(BIN)/winohunt run $(if $(PROBLEMS),"$$PROBLEMS")

test: .venv/.dev-installed
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest -m "not services" --numprocesses $(JOBS) --dist loadfile

test-services: .venv/.dev-installed
	$(BIN)/python -m pytest -m services

# mypy cannot follow five folders into one package, so it reads the package as it is built.
lint: .venv/.dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/lib build/typed
	$(PIP) --no-deps --no-compile --target build/typed .
	$(BIN)/mypy --cache-dir .mypy_cache build/typed/winohunt
	cd build/typed && ../../$(BIN)/lint-imports --config ../../pyproject.toml --no-cache

.venv/.installed: pyproject.toml constraints.txt
	@echo "Installing winohunt and its libraries into .venv (2 to 6 GB, once)"
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/.dev-installed: .venv/.installed
	$(PIP) --editable ".[dev]"
	touch $@
