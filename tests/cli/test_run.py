import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from tests.pipeline import support
from tests.pipeline.support import assert_same

from winohunt.lake.store import Lake

desk = support.desk


def test_json_is_the_manifest_with_the_runs_record(desk):
    found = desk.run(6, "--collection", "quiz", wrong=[0]).json
    manifest = json.loads(Path(found["path"], "manifest.json").read_text())
    assert manifest.items() <= found.items()
    assert found["stages"]["lm_scores"].keys() == {"computed", "reused", "seconds"}
    assert json.loads(Path("lake/latest/quiz/cheap.json").read_text())["version"] == found["version"]
    predictions = pd.read_parquet(Path(found["path"], "predictions.parquet"))
    assert (predictions["is_correct"].sum(), set(predictions["version"])) == (5, {found["version"]})
    assert desk.lake.files("work") == desk.lake.files("drafts") == []


def test_a_dry_run_counts_what_is_missing_and_writes_nothing(desk):
    assert desk.run(6, "--dry-run").json["stages"]["lm_scores"] == {"missing": 6, "reused": 0}
    assert not Path("lake").exists()
    desk.run(6)
    before = desk.contents()
    assert not any(stage["missing"] for stage in desk.run(6, "--dry-run").json["stages"].values())
    assert desk.run(8, "--dry-run").json["stages"]["lm_scores"] == {"missing": 2, "reused": 6}
    assert desk.contents() == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--set", "lm.modle=x"], "did you mean 'lm.model'"),
        (["--set", "lm.scores=absent.csv"], "absent.csv"),
        (["--set", "hunt.sources=[corpus:absent]"], "no corpus 'absent'"),
        (["--collection", "../up"], "collection name '../up'"),
        (["--format", "wsc-xml"], ""),
    ],
)
def test_bad_input_gets_one_line_and_leaves_the_lake_untouched(desk, options, message):
    done = desk.run(100, *options)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err
    assert not Path("lake").exists()


def test_airflow_gives_the_same_tables_and_prints_nothing_but_the_json(desk):
    alone = desk.run(9, "--lake", "other").json
    found = desk.apart("run", "exam.jsonl", "--experiment", "cheap.toml", "--json").json
    assert found["stages"]["lm_scores"]["computed"] == 9
    assert found["version"] == alone["version"] == desk.latest()
    assert_same(desk.lake, found["version"], Lake("other"), alone["version"])


def test_a_failure_on_airflow_names_the_stage_and_calls_the_notifier(desk):
    latest = desk.run(20).json["version"]
    desk.write("winohunt.toml", support.notifying(told := desk.folder / "told.txt"))
    done = desk.apart("run", desk.problems(5), "--experiment", "cheap.toml")
    assert (done.code, done.out) == (1, "")
    assert "error: stage 'validate' failed: " in done.err
    (notice,) = told.read_text().splitlines()
    assert notice.startswith("winohunt_winograd validate: ") and "the problem count holds (from 20 to 5" in notice
    assert (desk.versions, desk.latest()) == ([latest], latest)


def test_a_second_run_computes_nothing_and_imports_no_model_library(desk, sample_lake):
    lake = shutil.copytree(sample_lake, "copy")
    done = desk.apart("run", "--experiment", "fast", "--no-airflow", "--json", "--lake", lake)
    assert [name for name, stage in done.json["stages"].items() if stage["computed"]] == []
    assert not done.modules & {"torch", "transformers", "spacy", "airflow", "great_expectations"}


@pytest.mark.parametrize("naming", [["exam"], ["--collection", "exam"]])
def test_a_registered_collections_name_solves_its_newest_snapshot(desk, naming):
    desk("collection", "add", "exam", desk.problems(3), "--date", "2024-01-01")
    desk("collection", "add", "exam", desk.problems(5), "--date", "2024-02-01")
    desk.problems(7)  # the source has moved on, but no snapshot of it was taken
    record = desk("run", *naming, "--experiment", "cheap.toml", "--no-airflow", "--json").json
    assert (record["collection"], record["as_of"][:10]) == ("exam", "2024-02-01")
    assert record["tables"]["predictions"]["rows"] == 5
    assert desk.latest() == record["version"]


def test_the_sample_never_stands_in_for_a_collection_that_is_not_there(desk):
    done = desk("run", "--collection", "exam", "--experiment", "cheap.toml", "--no-airflow")
    assert done.code == 2 and "has no collection 'exam'" in done.err
    assert desk.versions == []
