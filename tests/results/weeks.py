"""A collection with four weekly snapshots and two experiments, and the means to make other histories."""

import json
from contextlib import contextmanager

import pytest
from tests.results.support import DECISIVE, Reader

from winohunt.cli import main
from winohunt.hashing import digest
from winohunt.lake.versions import Validation

DATES = ["2024-03-04", "2024-03-11", "2024-03-18", "2024-03-25"]
THANKS = "We thanked her because she was helpful."


def crate(number, answer="A", wording="was in bay"):
    text = f"The crate hit the shelf because [it] {wording} {number}."
    return {
        "id": f"c{number}",
        "text": text,
        "candidates": ["the crate", "the shelf"],
        "answer": answer,
        "Team": "yard",
    }


def thanks(one, other, answer):
    text = f"{one} thanked {other} because [she] was helpful. Yes, truly."
    return {"id": one.lower(), "text": text, "candidates": [one, other], "answer": answer, "Team": "office"}


# The given scores answer A. From the second week a text speaks for B, which fixes Ann's row and breaks Eva's.
_PEOPLE = [thanks("Ann", "Mia", "B"), thanks("Eva", "Sue", "A")]
FIRST = [*_PEOPLE, crate(1), crate(2), crate(3), crate(4), crate(5), crate(6, "B")]
SECOND = [*_PEOPLE, crate(2, "B", "stood in bay"), crate(3, "B"), *FIRST[5:], crate(7, "B"), crate(8), crate(9)]
WEEKS = [FIRST, SECOND, [*SECOND, crate(10), crate(11)], SECOND]


class Keeper:
    """Registers and solves the snapshots of the collection `exam` in `folder`/lake, with the real commands."""

    def __init__(self, folder):
        self.folder = folder
        self.write("winohunt.toml", "[regression]\naccuracy = 1\nvote_rate = 1\nproblems = 1\n")

    def write(self, name, content):
        text = content if isinstance(content, str) else "".join(json.dumps(row) + "\n" for row in content)
        (self.folder / name).write_text(text)
        return str(self.folder / name)

    def experiment(self, name, first_scores, settings):
        rows = [{"position": place, "score_0": score, "score_1": -2} for place, score in enumerate(first_scores)]
        settings = {
            "lm.scores": self.write(f"scores-{digest(first_scores)}.jsonl", rows),
            "hunt.sources": [],
            **settings,
        }
        return self.write(f"{name}.toml", "".join(f"{key} = {json.dumps(x)}\n" for key, x in settings.items()))

    def add(self, rows, date):
        self.do("collection", "add", "exam", self.write("exam.jsonl", rows), "--date", date)

    def solve(self, experiment, first, last):
        self.do(
            "backfill",
            "--collection",
            "exam",
            "--experiment",
            experiment,
            "--from",
            first,
            "--to",
            last,
            "--no-airflow",
        )

    def do(self, *arguments):
        with pytest.raises(SystemExit) as stopped:
            main([*arguments, "--lake", str(self.folder / "lake")])
        assert stopped.value.code == 0


@contextmanager
def keeper(folder):
    """Great Expectations takes seconds a run and is not under test here, so the table checks are left out."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("winohunt.pipeline.gate.check_tables", lambda *_: Validation(success=True, checks=[]))
        patch.setenv("WINOHUNT_CONFIG", str(folder / "winohunt.toml"))
        yield Keeper(folder)


@pytest.fixture(scope="session")
def weeks_lake(tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "weeks"
    if not folder.exists():
        with keeper(draft := tmp_path_factory.mktemp("weeks-draft")) as exam:
            hunted = exam.experiment("hunted", [-1] * 20, {**DECISIVE, "hunt.sources": [f"file:{draft}/texts.jsonl"]})
            for rows, date in zip(WEEKS, DATES, strict=True):
                text = "Rain fell all night." if rows is FIRST else THANKS
                exam.write("texts.jsonl", [{"position": place, "text": text, "address": "diary:3"} for place in (0, 1)])
                exam.add(rows, date)
                exam.solve(hunted, date, date)
            exam.solve(exam.experiment("plain", [-1] * 4 + [-3] + [-1] * 15, DECISIVE), DATES[0], DATES[-1])
            # The knowledge votes here, but the model outweighs it.
            hunted = {**DECISIVE, "hunt.sources": [f"file:{draft}/texts.jsonl"], "psl.w_knowledge": 0.01}
            exam.solve(exam.experiment("timid", [-1] * 20, hunted), DATES[2], DATES[2])
            exam.solve(str(draft / "plain.toml"), DATES[-1], DATES[-1])
        draft.rename(folder)
    return folder / "lake"


@pytest.fixture
def weeks(weeks_lake, capsys):
    return Reader(weeks_lake, capsys)
