import csv
import json
import re
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from tests.comve.conftest import world as world

from winohunt.cli import main
from winohunt.comve.models import card
from winohunt.hunting.corpora import store_corpus
from winohunt.hunting.snippet import Found
from winohunt.lake.store import Lake


@pytest.fixture
def comve(tmp_path, capsys, monkeypatch):
    """Runs in an empty folder, on an installation that has no packaged model."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WINOHUNT_LAKE", raising=False)
    monkeypatch.setattr(card, "PACKAGED_MODELS", tmp_path / "packaged")

    def run(*arguments, status=0):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main(["comve", *map(str, arguments)])
        out, err = capsys.readouterr()
        assert stopped.value.code == status, err
        return err if status else json.loads(out) if "--json" in arguments else out

    return run


def rows_in(path):
    return list(csv.reader(Path(path).read_text().splitlines()))


def computed(record):
    return {name: stage["computed"] for name, stage in record["stages"].items()}


def test_airflow_publishes_a_version_and_a_repeat_computes_nothing(comve, world):
    data, answers = world.files("A")
    command = "run", data, "--answers", answers, "--set", world.setting("A"), "--json"
    first = comve(*command)
    assert (first["task"], set(computed(first).values())) == ("comve", {12})
    assert rows_in(first["answer_file"]) == rows_in(answers)[::-1]
    predictions = pq.read_table(f"{first['path']}/predictions.parquet").to_pydict()
    assert predictions["position"] == list(range(12))
    assert predictions["answer"] == predictions["label"]
    assert all(predictions["is_correct"])
    assert min(predictions["confidence"]) > 0.5
    again = comve(*command, "--no-airflow")
    assert (again["version"], set(computed(again).values())) == (first["version"], {0})
    unlabelled = comve("run", data, "--set", world.setting("A"), "--dry-run", "--json")
    assert unlabelled["stages"]["scores"] == {"missing": 0, "reused": 12}


def test_subtask_b_shows_the_confusion_matrix_and_writes_letters(comve, world):
    data, answers = world.files("B")
    out = comve("run", data, "--answers", answers, "--set", world.setting("B"), "--no-airflow", "--output", "b.csv")
    assert "12 of 12" in out
    assert ["0", str(sum(row[1] == "A" for row in rows_in(answers))), "0", "0"] in map(str.split, out.splitlines())
    assert rows_in("b.csv") == rows_in(answers)[::-1]


def test_subtask_c_shows_bleu_beside_copying(comve, world):
    data, answers = world.files("C")
    out = comve("run", data, "--answers", answers, "--set", world.setting("C"), "--no-airflow", "--output", "c.csv")
    assert f"{card.read_card(world.model('C')).metric('bleu').value:.2f}" in out
    assert "BLEU of copying the statement" in out
    assert all("not food" in reason for _, reason in rows_in("c.csv"))


def test_a_file_of_single_statements_gets_a_verdict_for_each(comve, world):
    Path("mine.csv").write_text("statement,label\nann eats nails.,1\nbob eats rice.,0\nbob eats ropes.,0\n")
    out = comve("run", "mine.csv", "--set", world.setting("A"), "--no-airflow", "--output", "out.csv")
    assert "2 of 3" in out
    assert rows_in("out.csv") == [["0", "1"], ["1", "0"], ["2", "1"]]
    comve("run", "mine.csv", "--set", world.setting("C"), "--no-airflow", "--output", "out.csv")
    assert all("not food" in reason for _, reason in rows_in("out.csv"))
    assert "--why needs" in comve("run", world.files("A")[0], "--why", "--set", world.setting("A"), status=2)


def test_why_needs_no_writer_and_says_when_nothing_is_found(comve, world, tmp_path, monkeypatch):
    models = "--set", world.setting("B", "entail"), "--set", f"evidence.embedding_model={world.folder / 'bert'}"
    settings = (
        *models,
        "--set",
        f"evidence.nli_model={world.folder / 'nli'}",
        "--set",
        "evidence.sources=[corpus:notes]",
    )
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    texts = [Found(text, f"notes:{line}") for line, text in enumerate(["nails are heavy.", "nails are not food."])]
    store_corpus(Lake("lake"), "notes", texts)
    out = comve("solve", "ann eats nails.", "--why", *settings)
    assert re.match(r"Best-fitting text: nails are not food\. \(\d+%; corpus:notes, notes:1\)", out)
    out = comve("solve", "bob eats ropes.", "--why", *settings)
    assert out == "No reason was found.\n\nNo relevant text was found for: bob eats ropes.\n"
    Path("mine.csv").write_text("statement\nann eats nails.\nbob eats ropes.\n")
    record = comve("run", "mine.csv", "--why", *settings, "--no-airflow", "--json")
    assert rows_in(record["answer_file"]) == [["0", "nails are not food."], ["1", ""]]


def test_a_users_table_needs_no_answers_and_its_ids_stay_text(comve, world):
    Path("mine.csv").write_text("ID;Statement 1;Statement 2\n=1+1;ann eats rice.;ann eats nails.\n-4;ropes;ropes\n")
    out = comve("run", "mine.csv", "--set", world.setting("A"), "--no-airflow", "--output", "out.csv")
    assert "no accuracy" in out
    assert rows_in("out.csv") == [["'=1+1", "1"], ["-4", "0"]]


def test_bad_input_leaves_no_lake(comve, world):
    data, answers = world.files("A")
    Path("short.csv").write_text(answers.read_text().partition("\n")[2])
    assert "no answer for id 'q11'" in comve("run", data, "--answers", "short.csv", status=2)
    assert "overwrite an input" in comve("run", data, "--answers", answers, "--output", answers, status=2)
    assert "no model is packaged for subtask A; train one with `winohunt comve train" in comve("run", data, status=2)
    assert not Path("lake").exists()


def test_a_trained_folder_works_unchanged_as_the_packaged_one(comve, world):
    question = "solve", "ann eats nails.", "ann eats rice."
    assert "--set models.a=FOLDER" in comve(*question, status=2)
    (data, answers), (dev, dev_answers) = world.files("A", "train"), world.files("A")
    files = data, "--answers", answers, "--dev", dev, "--dev-answers", dev_answers, "--base", world.folder / "bert"
    options = "--limit", 40, "--epochs", 6, "--batch-size", 8, "--learning-rate", 0.01, "--precision", "bfloat16"
    trained = comve("train", *files, *options, "--dev-limit", 10, "--out", "mine", "--json")
    assert (trained["plan"]["rows"], trained["plan"]["precision"], trained["dev_rows"]) == (40, "bfloat16", 10)
    shutil.move("mine", card.PACKAGED_MODELS / "A")
    assert comve(*question).startswith("Against common sense: ann eats nails. (")
    assert comve("solve", "ann eats rice.").startswith("Makes sense: ann eats rice. (")
    assert not Path("lake").exists()
    assert "add --dev-answers FILE" in comve("train", data, "--answers", answers, "--dev", dev, "--out", "x", status=2)


def test_solve_chooses_or_writes_a_reason(comve, world):
    reasons = "--reason", "nails are heavy.", "--reason", "nails are not food."
    chosen = comve("solve", "ann eats nails.", *reasons, "--set", world.setting("B"), "--json")
    assert (chosen["subtask"], chosen["answer"], chosen["answer_text"]) == ("B", 1, "nails are not food.")
    assert "not food" in comve("solve", "ann eats rice nails.", "--why", "--set", world.setting("C"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["He", "ate", "nails"], "3 statements"),
        (["A.", " "], "statement 2 is empty"),
        (["A.", "--reason", "B."], "the reasons number 1"),
        (["A.", "--reason", "B.", "--why"], "only one of them"),
        (["A.", "--why"], "no model is packaged for subtask B"),
    ],
)
def test_solve_refuses_what_is_no_problem(comve, arguments, message):
    assert message in comve("solve", *arguments, status=2)


@pytest.mark.parametrize("command", [[], ["run"], ["solve"], ["train"]])
def test_help_gives_an_example(comve, command):
    assert "Example: winohunt comve" in comve(*command, "--help")
