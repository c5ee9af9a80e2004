"""The examples of docs/extending.md, put into a copy of the package as the page says.

The example of a source stands in docs/web-sources.md, and tests/hunting/crawl runs it.
"""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from docs.generate import ROOT

# Each block of the page starts with a comment that names its file. A diff's block holds whole lines of that file.
_BLOCK = re.compile(r"```(python|diff)\n# src/(\S+)\n(.*?)```", re.DOTALL)


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    shutil.copytree(ROOT / "src" / "winohunt", folder / "winohunt", ignore=shutil.ignore_patterns("*.safetensors"))
    for language, name, code in _BLOCK.findall((ROOT / "docs" / "extending.md").read_text("utf-8")):
        file = folder / name
        if language == "python":
            file.write_text((file.read_text() if file.exists() else "") + code)
            continue
        lines = code.splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
        assert old in file.read_text(), f"{name} has changed; change the page to match"
        file.write_text(file.read_text().replace(old, new))

    def run(*arguments):
        command, environment = [sys.executable, *arguments], os.environ | {"PYTHONPATH": str(folder)}
        done = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def test_the_reader_reads_its_columns(extended, tmp_path):
    (file := tmp_path / "a.csv").write_text(
        "before,pronoun,after,choices,answer\nThe jug fell and,it,broke.,jug|tile,A"
    )
    found = extended("-m", "winohunt", "check", file, "--json")
    assert found == {
        "text": "The jug fell and it broke.",
        "pronoun": "it",
        "start": 17,
        "candidates": ["jug", "tile"],
        "label": 0,
    }


def test_the_scorer_gives_the_mean_of_what_full_sums(extended):
    script = """
import json
from transformers import AutoTokenizer
from winohunt.models.hub import fetch_model, resolve_model
from winohunt.problems.reading import make_problem
from winohunt.scoring.choosing import choose_models
from winohunt.scoring.scorer import Scorer
from winohunt.scoring.settings import Lm

lm, models = choose_models(Lm(model="gpt2", method="mean", adapter="none"))
problem = make_problem("The jug fell and [it] broke.", ["the jug", "the old tile"])
scores = [Scorer(models["lm"], each, None, "float32").score([problem], 64)[0].values for each in (lm.method, "full")]
texts = [f"The jug fell and {each} broke." for each in problem.candidates]
print(json.dumps([*scores, list(map(len, AutoTokenizer.from_pretrained(fetch_model(models["lm"]))(texts).input_ids))]))
"""
    means, sums, lengths = extended("-c", script)
    assert means == pytest.approx([total / length for total, length in zip(sums, lengths, strict=True)], abs=1e-4)
