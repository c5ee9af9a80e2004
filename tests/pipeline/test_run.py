import pytest
from tests.pipeline.support import assert_same, finish_stages

from winohunt.errors import StageError
from winohunt.lake.runs import read_run
from winohunt.lake.store import Lake
from winohunt.pipeline.publishing import publish, validate
from winohunt.pipeline.run import Run
from winohunt.winograd.stages.beliefs import Beliefs
from winohunt.winograd.stages.lm_scores import LmScores


def computed(run):
    stages = finish_stages(run).record(outcome="failed").stages
    return {name: stage.computed for name, stage in stages.items() if stage.computed}


def test_a_grown_collection_computes_only_its_new_problems_and_ends_as_on_an_empty_lake(desk):
    desk.run(10)
    grown, fresh = desk.run(13).json, desk.run(13, "--lake", "other").json
    assert [grown["stages"][name]["computed"] for name in ("screened", "beliefs", "predictions")] == [3, 3, 13]
    assert grown["stages"]["lm_scores"]["reused"] == 10
    assert_same(desk.lake, grown["version"], Lake("other"), fresh["version"])


def test_a_setting_recomputes_only_the_stages_that_it_reaches(desk):
    finish_stages(desk.submit(10))
    assert computed(desk.submit(10, "shards.size=100")) == {}
    assert computed(desk.submit(10, "psl.w_lm=3")).keys() - {"predictions"} == {"beliefs"}


def test_a_new_stage_version_recomputes_it_but_not_what_reads_the_same_rows(desk, monkeypatch):
    finish_stages(desk.submit(10))
    monkeypatch.setattr(LmScores, "version", LmScores.version + 1)
    assert computed(desk.submit(10)) == {"lm_scores": 10}


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data.replace(b"parquet-cpp", b"parquet-cxx")])
def test_damaged_cache_files_are_computed_again_and_then_reused(desk, damage):
    sound = finish_stages(desk.submit(10))
    for stage in sound.stages:
        file = desk.lake.files(f"cache/{stage}")[0]
        desk.lake.write_bytes(file.path, damage(desk.lake.read_bytes(file.path)))
    again = desk.submit(10)
    assert computed(again) == {
        name: 10 if name in ("problems", "quotations", "predictions") else 5 for name in again.stages
    }
    assert all(again[table.name].equals(sound[table.name]) for table in again.task.tables)
    assert computed(desk.submit(10)) == {}


def test_problems_with_nothing_to_read_do_not_share_a_result(desk):
    texts = desk.write("texts.csv", "position,text\n0,It was late.")
    run = desk.submit(3, f"hunt.sources=[file:{texts}]")
    for name in ("problems", "queries", "snippets"):
        run.stage(name)
    assert run["searches"]["problem_id"] == run["problems"]["problem_id"]


def test_shards_may_be_done_in_any_order_by_other_processes_and_twice(desk):
    run = desk.submit(13)
    run.stage("problems")
    assert run.plan("lm_scores") == [0, 1, 2]
    for shard in (2, 0, 1, 0):
        Run(desk.lake, run.job.run_id).compute("lm_scores", shard)
    assert len(desk.lake.files("cache/lm_scores")) == 3
    run.collect("lm_scores", 0)
    assert run["lm_scores"]["problem_id"].unique() == run["problems"]["problem_id"].combine_chunks()
    assert run.plan("lm_scores") == []


def test_a_failed_stage_is_named_and_recorded_and_publishes_nothing(desk, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Beliefs, "compute", lambda *_: 1 / 0)
        done = desk.run(6)
    assert (done.code, done.out) == (1, "")
    assert done.err.endswith("error: stage 'beliefs' failed: ZeroDivisionError: division by zero\n")
    assert (desk.versions, desk.latest()) == ([], None)
    record = read_run(desk.lake, desk.lake.names("runs")[0].removesuffix(".json"))
    assert (record.outcome, record.failed_stage) == ("failed", "beliefs")
    assert desk.run(6).json["stages"]["lm_scores"]["computed"] == 0


def test_nothing_is_published_without_the_gate(desk):
    with pytest.raises(StageError, match="have not passed the gate"):
        publish(finish_stages(desk.submit(4)))
    assert desk.versions == []


def test_an_orphaned_attempt_cannot_undo_a_published_run(desk):
    run = finish_stages(desk.submit(4))
    orphan = Run(desk.lake, run.job.run_id)
    validate(run)
    record = publish(run)
    desk.lake.write_bytes(f"{orphan.folder}/late", b"")
    with pytest.raises(StageError):
        orphan.stage("beliefs")
    assert read_run(desk.lake, run.job.run_id) == record


def test_a_published_version_that_was_altered_is_not_passed_off_as_sound(desk):
    version = desk.run(4).json["version"]
    desk.lake.write_bytes(f"versions/{version}/beliefs.parquet", b"")
    done = desk.run(4)
    assert done.code == 1 and "beliefs changed in" in done.err
    desk.lake.delete(f"versions/{version}")
    assert desk.run(4).json["version"] == version
