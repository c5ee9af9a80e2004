"""The Makefile's installation step, with a stand-in for Python that logs what pip is asked to install."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# `-m venv` copies the script itself. pip fails when its arguments match the pattern in the file `refuse`.
PYTHON = """#!/bin/sh
case "$2 $3" in
"venv .venv") mkdir -p .venv/bin && cp "$0" .venv/bin/python && touch .venv/pip && echo home > .venv/pyvenv.cfg ;;
"pip --version") test -e .venv/pip ;;
"pip install") test -e .venv/pip && echo "$*" >> log && ! echo "$*" | grep -qE -f refuse ;;
esac
"""


@pytest.fixture
def install(tmp_path):
    for name in ("Makefile", "pyproject.toml", "constraints.txt", "docker/install-cpu-torch.sh"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    (tmp_path / "python").write_text(PYTHON)
    (tmp_path / "python").chmod(0o755)

    def make(torch="cpu", refuse="^$"):
        (tmp_path / "refuse").write_text(refuse)
        (tmp_path / "log").write_text("")
        command = ["make", "--always-make", ".venv/.installed", "PYTHON=./python", f"TORCH={torch}"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True)
        return done.returncode, (tmp_path / "log").read_text().splitlines()

    return make


def test_an_interrupted_first_installation_starts_afresh_and_a_later_one_does_not(install, tmp_path):
    status, asked = install(refuse="--editable")
    assert status and "--editable" in asked[-1]
    (tmp_path / ".venv/library").touch()
    assert install()[0] == 0 and not (tmp_path / ".venv/library").exists()
    (tmp_path / ".venv/library").touch()
    assert install(refuse="--editable")[0] and install()[0] == 0 and (tmp_path / ".venv/library").exists()


def test_a_venv_without_pip_gets_it_and_loses_nothing(install, tmp_path):
    (tmp_path / ".venv/bin").mkdir(parents=True)
    shutil.copy(tmp_path / "python", tmp_path / ".venv/bin/python")
    (tmp_path / ".venv/pyvenv.cfg").write_text("home")
    (tmp_path / ".venv/library").touch()
    assert install()[0] == 0 and (tmp_path / ".venv/library").exists()


def test_an_interrupted_removal_is_finished(install, tmp_path):
    assert install(refuse="--editable")[0]
    for file in (tmp_path / ".venv").iterdir():
        if file.is_file():
            file.unlink()
    (tmp_path / ".venv/bin/half-installed").touch()
    assert install()[0] == 0 and not (tmp_path / ".venv/bin/half-installed").exists()


def test_a_venv_whose_python_is_the_systems_is_mended_before_anything_is_installed(install, tmp_path):
    assert install()[0] == 0
    (tmp_path / ".venv/pyvenv.cfg").unlink()
    assert install()[0] == 0 and (tmp_path / ".venv/pyvenv.cfg").exists()


def test_make_lets_python_keep_the_bytecode_that_the_installation_left_out(monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    rule = "probe: ; @echo $${PYTHONDONTWRITEBYTECODE-unset}"
    command = ["make", "--no-print-directory", "--eval", rule, "probe"]
    assert subprocess.check_output(command, cwd=ROOT, text=True) == "unset\n"


def test_the_cpu_build_of_torch_comes_from_pips_sources_then_its_makers_and_is_optional(install):
    def steps(**options):
        status, asked = install(**options)
        assert status == 0
        return ["winohunt" if "+cpu" not in line else "makers" if "--index-url" in line else "pip" for line in asked]

    assert steps() == ["pip", "winohunt"]
    assert steps(refuse=r"\+cpu") == ["pip", "makers", "winohunt"]
    assert steps(torch="cuda") == ["winohunt"]
