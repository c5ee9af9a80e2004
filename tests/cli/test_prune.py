import json
import os
import time
from datetime import UTC, datetime
from pathlib import Path

from tests.pipeline import support
from tests.pipeline.support import finish_stages

from winohunt.hunting.crawl.responses import Answer, Responses
from winohunt.lake.pruning import remove_files, unneeded_files
from winohunt.pipeline.publishing import publish, validate

desk = support.desk


def missing(desk, count):
    return {name for name, stage in desk.run(count, "--dry-run").json["stages"].items() if stage["missing"]}


def test_what_only_older_versions_need_is_shown_first_and_removed_on_request(desk):
    desk.run(8), desk.run(12)
    before, published = desk.contents(), desk.contents("versions")
    assert desk("prune", "--yes").out == "There is nothing to remove.\n"
    shown = desk("prune", "--keep", "1")
    assert "cache/predictions" in shown.out and "Add --yes" in shown.out
    assert desk.contents() == before
    removed = desk("prune", "--keep", "1", "--yes", "--json").json
    assert {desk.folder / "lake" / path for path in removed["files"]} == before.keys() - desk.contents().keys()
    assert removed["bytes"] == sum(map(len, before.values())) - sum(map(len, desk.contents().values()))
    assert {path.split("/")[1] for path in removed["files"]} == {"problems", "quotations", "predictions"}
    assert missing(desk, 12) == set() != missing(desk, 8)
    assert desk.contents("versions") == published


def test_retention_drops_old_versions_but_never_the_one_that_latest_names(desk):
    first, second, third = (desk.run(count).json["version"] for count in (8, 9, 10))
    assert desk("prune", "--keep-versions", "2", "--json").json["versions"] == [first]
    assert len(desk.versions) == 3
    desk.write("winohunt.toml", "retention.versions = 1")
    pointer = json.loads(desk.lake.read_bytes("latest/exam/cheap.json"))
    desk.lake.write_bytes("latest/exam/cheap.json", json.dumps(pointer | {"version": first}).encode())
    assert desk("prune", "--yes", "--json").json["versions"] == [second]
    assert set(desk.versions) == {first, third} and desk("versions", "--verify").code == 0
    assert desk("query", "accuracy_over_time").code == 0
    assert missing(desk, 10) == set()


def test_a_deleted_versions_results_go_and_a_rejected_ones_stay(desk):
    desk.lake.delete(f"versions/{desk.run(12).json['version']}")
    desk.run(10)
    assert desk.run(3).code == 1
    desk.lake.delete("work")
    assert desk("prune", "--yes", "--json").json["files"]
    assert missing(desk, 10) == missing(desk, 3) == set() != missing(desk, 12)


def test_a_running_jobs_results_stay_until_it_has_long_been_silent(desk):
    finish_stages(desk.submit(8))
    desk.lake.write_bytes("drafts/left", b"half")
    assert unneeded_files(desk.lake) == []
    for path in desk.contents():
        os.utime(path, (0, 0))
    assert desk("prune", "--yes").code == 0
    assert [desk.lake.files(folder) for folder in ("cache", "work", "drafts")] == [[], [], []]
    assert desk.lake.files("snapshots")


def test_a_job_survives_a_prune_that_made_its_list_before_the_job_began(desk):
    earlier = finish_stages(desk.submit(12))
    expected = earlier["predictions"]
    desk.lake.delete(earlier.folder)
    doomed, run = unneeded_files(desk.lake), desk.submit(12)
    for name in run.stages:
        assert run.plan(name) == []
        remove_files(desk.lake, [file for file in doomed if file.path.startswith(f"cache/{name}/")])
        run.collect(name, 0)
    validate(run)
    record = publish(run)
    assert {stage.computed for stage in record.stages.values()} == {12}
    assert desk.lake.read_table(f"versions/{record.version}/predictions.parquet", expected.column_names) == expected


def test_responses_go_once_they_are_too_old_for_every_version_and_the_project(desk):
    manifest = f"versions/{desk.run(4).json['version']}/manifest.json"
    responses = Responses(desk.lake, 0)
    for days in (5, 40, 100):
        responses.write(f"aa{days}", Answer(address="http://127.0.0.1/", fetched_at=datetime.now(UTC)))
        os.utime(desk.lake.address(f"responses/aa/aa{days}.json.gz"), (time.time() - days * 86_400,) * 2)

    def expired(*options):
        return {Path(path).name.partition(".")[0] for path in desk("prune", "--json", *options).json["files"]}

    assert expired() == {"aa40", "aa100"}
    desk.write("winohunt.toml", "hunt.max_age_days = 1")
    assert expired() == {"aa5", "aa40", "aa100"}
    patient = json.loads(desk.lake.read_bytes(manifest))
    patient["settings"]["hunt"] |= {"sources": ["site:http://127.0.0.1/"], "max_age_days": 60}
    desk.lake.write_bytes(manifest, json.dumps(patient).encode())
    assert expired("--yes") == {"aa100"}
    assert [bool(responses.read(f"aa{days}")) for days in (5, 40, 100)] == [True, True, False]
    assert desk.lake.names("responses/crawls")


def test_a_folder_that_is_no_lake_is_left_alone(desk):
    Path("cache").mkdir()
    mine = desk.write("cache/mine.txt", "precious")
    assert desk("prune", "--lake", ".", "--yes").code == 2
    assert Path(mine).exists()
