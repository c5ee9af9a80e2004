"""A lake with versions of every kind, which the tests of all that reads a lake share."""

import json
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from tests.pipeline.support import Done

from winohunt.cli import main
from winohunt.comve import metrics
from winohunt.comve import tables as comve
from winohunt.hashing import digest
from winohunt.lake.parts import Parts
from winohunt.lake.store import Lake, json_bytes
from winohunt.lake.versions import VALIDATION, CheckResult, Provenance, Validation, write_version
from winohunt.results.catalogue import Catalogue
from winohunt.winograd.psl.rules import CUES, RULES
from winohunt.winograd.task import TASK

SCRIPT = "<script>window.struck = true</script>"
IMAGE = '<img src="x" onerror="window.struck = true">'
# Every row of `odd` holds something that a page, a terminal, SQL or a spreadsheet could take for an order.
ODD = [
    {"text": f"😀 Ann thanked Mia because [she] was helpful. {SCRIPT}", "candidates": ["Ann", "Mia"], "id": "77"},
    {"text": "=1+1 said the cat to the fox as [it] left'; DROP TABLE runs; --", "candidates": ["the cat", "@fox"]},
    {"text": "The mug hit the \x1b[2Jsink and _ broke. [red]", "candidates": ["mug", IMAGE], "id": "0"},
]
ODD_TEXTS = [
    {"position": 0, "text": f"I thanked him because he was helpful. {IMAGE}", "address": "javascript:struck=true"},
    {"position": 0, "text": "😀 We thanked her because she was helpful.", "address": "https://example.org/a?b=1&c"},
    {"position": 1, "text": "Rain fell all night [bold]and[/bold] stopped at dawn."},
    {"position": 2, "text": ODD[1]["text"].replace("[it]", "it")},
]
# Given, not fitted, so that any evidence is a vote and any vote wins.
DECISIVE = {"psl.margin": 0, "psl.w_knowledge": 50, "psl.temperature": 1}
DECISIVE |= {f"psl.w_{rule}": 1 for rule in RULES} | {f"psl.cue_{cue}": 1 for cue in CUES}
WINOGRAD = ["sample/fast", "sample/given", "grown/given", "bare/given", "odd/hunted"]
COMVE = ["comve-a/first", "comve-a/second", "comve-b/first", "comve-c/first"]


@dataclass
class Reader:
    path: Path
    capsys: object = None

    def __call__(self, *arguments):
        self.capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([*map(str, arguments), "--lake", str(self.path)])
        return Done(stopped.value.code, *self.capsys.readouterr())

    @property
    def catalogue(self):
        return Catalogue(Lake(self.path))

    def id(self, name):
        return self.catalogue.find(name).id

    def frame(self, table, name=None):
        """Read by pandas alone: one version's table, or every version's."""
        files = self.path.glob(f"versions/{self.id(name) if name else '*'}/{table}.parquet")
        return pd.concat([pd.read_parquet(file, dtype_backend="numpy_nullable") for file in files], ignore_index=True)

    def copy(self, path):
        return Reader(shutil.copytree(self.path, path), self.capsys)


@pytest.fixture(scope="session")
def full_lake(request, tmp_path_factory):
    """Each folder of tests imports this fixture anew, so the first one builds the lake for all."""
    folder = tmp_path_factory.getbasetemp() / "every-kind"
    if not folder.exists():
        draft = tmp_path_factory.mktemp("draft")
        shutil.copytree(request.getfixturevalue("sample_lake"), draft / "lake")
        _add_winograd(draft)
        _add_comve(Lake(draft / "lake"))
        draft.rename(folder)
    return folder / "lake"


@pytest.fixture
def lake(full_lake, capsys):
    return Reader(full_lake, capsys)


def run_given(folder, collection, experiment, rows, sources=()):
    """A real run into `folder`/lake, with arbitrary scores in place of a language model's."""
    scores = (
        {"position": position}
        | {f"score_{k}": -int(digest(row["text"], k), 16) % 1000 / 400 for k in range(len(row["candidates"]))}
        for position, row in enumerate(rows)
    )
    settings = {"lm.scores": _write(folder / "scores.jsonl", scores), "hunt.sources": sources, **DECISIVE}
    (file := folder / f"{experiment}.toml").write_text("".join(f"{k} = {json.dumps(x)}\n" for k, x in settings.items()))
    problems = _write(folder / f"{collection}.jsonl", rows)
    with pytest.raises(SystemExit) as stopped:
        main(["run", problems, "--experiment", str(file), "--lake", str(folder / "lake"), "--no-airflow"])
    assert stopped.value.code == 0


def _write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


def _add_winograd(folder):
    run, texts = partial(run_given, folder), _write(folder / "texts.jsonl", ODD_TEXTS)
    sample = [json.loads(line) for line in TASK.sample.read_text().splitlines()]
    bare = [{key: value for key, value in row.items() if key != "answer"} for row in sample]
    repeat = {key: value for key, value in sample[0].items() if key != "id"}
    run("grown", "given", sample[:6])
    run("grown", "given", [*sample[:9], *bare[9:], repeat])
    run("bare", "given", bare)
    run("odd", "hunted", [row | {"answer": "B"} for row in ODD], [f"file:{texts}"])
    run("sample", "given", sample)


def _add_comve(lake):
    """Chosen scores through the task's own predictions and metrics. No run made them, so they have no dates."""
    things = ["bread", "rice", "soup", "cheese", "figs", SCRIPT]
    pairs = [("A", "", (f"Ann eats {thing}.", f"Ann eats a ladder with {thing}.")) for thing in things]
    reasons = "Ropes are not food.", "Ropes are long.", "Bob is tall."
    _publish(lake, "comve-a", "first", pairs, lambda row: row % 2)
    _publish(lake, "comve-a", "second", pairs, lambda row: int(row > 0))
    _publish(
        lake, "comve-b", "first", [("B", f"Bob eats rope with {x}.", reasons) for x in things], lambda row: row % 3
    )
    _publish(lake, "comve-c", "first", [("C", f"Bob eats rope with {x}.", ()) for x in things], None)


def _publish(lake, collection, experiment, rows, answer_of):
    problems = [comve.ProblemRow.of(*row) for row in rows]
    label, references = (1, ()) if answer_of else (None, ("Rope is not a food at all .",))
    labels = [
        comve.LabelRow(position, row.problem_id, row.group_id, str(position + 1), label, references)
        for position, row in enumerate(problems)
    ]
    scores, written = [], []
    for position, row in enumerate(problems):
        high = 0.55 + 0.07 * position
        for place in range(len(row.candidates)):
            probability = high if place == answer_of(position) else (1 - high) / (len(row.candidates) - 1)
            scores.append(comve.ScoreRow(row.problem_id, place, probability, probability, False))
        written += [] if answer_of else [comve.ReasonRow(row.problem_id, "Rope is not a food .", high)]
    near = (
        "Ladders are for climbing.",
        "embedded",
        "wordnet:noun/1",
        "WordNet 3.0 licence",
        0.6,
        "contradiction",
        0.1,
        0.8,
    )
    neighbours = [comve.NeighbourRow(problems[0].problem_id, int(problems[0].subtask == "A"), 0, *near)]
    predictions = metrics.predict(problems, labels, scores + written)
    tables = {
        comve.PROBLEMS: problems,
        comve.LABELS: labels,
        comve.SCORES: scores,
        comve.REASONS: written,
        comve.NEIGHBOURS: neighbours,
        comve.PREDICTIONS: predictions,
        comve.METRICS: metrics.measure(problems, labels, predictions),
    }
    names = {"task": "comve", "collection": collection, "experiment": experiment}
    provenance = Provenance(**names, settings={"models": {"a": experiment}}, inputs={}, models={}, stage_versions={})
    verdict = Validation(success=True, checks=[CheckResult(table="problems", check="is not empty", success=True)])
    arrow = {table.name: table.to_arrow(own) for table, own in tables.items()}
    write_version(lake, digest(names), provenance, Parts.of(arrow), {VALIDATION: json_bytes(verdict)})
