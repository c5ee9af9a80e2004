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
    shutil.copytree(ROOT / "src" / "winohunt", folder / "winohunt")
    for language, name, code in _BLOCK.findall((ROOT / "docs" / "extending.md").read_text("utf-8")):
        file = folder / name
        if language == "python":
            file.parent.mkdir(exist_ok=True)
            assert not file.exists(), f"{name} should be a new file"
            file.write_text(code)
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
from winohunt.winograd.problems.reading import make_problem
from winohunt.winograd.scoring.choosing import choose_models
from winohunt.winograd.scoring.scorer import load_scorers
from winohunt.winograd.scoring.settings import Lm

lm, models = choose_models(Lm(model="gpt2", method="mean", adapter="none"))
problem = make_problem("The jug fell and [it] broke.", ["the jug", "the old tile"])
scorers = [load_scorers((models["lm"],), each, None, "float32")[0] for each in (lm.method, "full")]
scores = [each.score([problem], 64)[0].values for each in scorers]
texts = [f"The jug fell and {each} broke." for each in problem.candidates]
print(json.dumps([*scores, list(map(len, AutoTokenizer.from_pretrained(fetch_model(models["lm"]))(texts).input_ids))]))
"""
    means, sums, lengths = extended("-c", script)
    assert means == pytest.approx([total / length for total, length in zip(sums, lengths, strict=True)], abs=1e-4)


def test_the_retriever_finds_a_text_and_the_rule_lets_it_decide(extended, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("It rained.\nYesterday Ines sneezed.\n")
    (scores := tmp_path / "scores.csv").write_text("position,score_0,score_1\n0,-1,-1.1\n")
    settings = [f"hunt.sources=[lines:{notes}]", f"lm.scores={scores}", "psl.w_namesake=3"]
    problem = "Nora visited Ines, and [she] sneezed.", "Nora", "Ines"
    found = extended("-m", "winohunt", "solve", *problem, "--json", *(f"--set={each}" for each in settings))
    assert (found["lm_answer"], found["candidate"]) == (0, "Ines")
    assert [each["address"] for each in found["evidence"]] == ["notes.txt:2"]


def test_the_task_is_run_published_and_explained(extended, tmp_path):
    (lines := tmp_path / "lines.txt").write_text("a quiet evening\nrain\n")
    lake = "--lake", tmp_path / "lake", "--json"
    record = extended("-m", "winohunt", "run", lines, "--task", "longest", "--no-airflow", *lake)
    assert (record["task"], record["outcome"]) == ("longest", "published")
    assert extended("-m", "winohunt", "explain", "quiet", *lake)["answer_text"] == "evening"
