import shutil

import pytest
from tests.results.support import Reader

from winohunt.errors import InputError


def test_versions_lists_the_newest_first_with_its_accuracy(lake):
    listed = lake("versions", "--json").json
    names = [f"{row['collection']}/{row['experiment']}" for row in listed]
    assert names[:6] == ["sample/given", "odd/hunted", "bare/given", "grown/given", "grown/given", "sample/fast"]
    assert listed[5]["accuracy"] == pytest.approx(lake.frame("predictions", "sample/fast").is_correct.mean())
    assert (listed[2]["accuracy"], listed[-1]["published_at"]) == (None, None)
    assert all(row["version"] in lake("versions").out for row in listed)
    assert [row["problems"] for row in lake("versions", "--collection", "grown", "--json").json] == [13, 6]
    assert "the nearest are grown" in lake("versions", "--collection", "grwn").err


def test_a_version_goes_by_id_prefix_name_or_latest(lake):
    catalogue = lake.catalogue
    version = catalogue.find("sample/given")
    assert catalogue.find() == catalogue.find(version.id) == catalogue.find(version.id[:7].upper()) == version
    assert catalogue.find("grown/given").problems == 13
    with pytest.raises(InputError, match="starts 10 versions"):
        catalogue.find("")
    with pytest.raises(InputError, match="has no version before"):
        catalogue.before(catalogue.find("sample/fast"))


def test_an_unknown_version_gets_the_nearest(lake):
    version = lake.id("odd/hunted")
    for name in (f"{version[:6]}x{version[7:]}", "od/hunted"):
        done = lake("explain", "0", "--version", name)
        assert (done.code, f"the nearest are {version} (odd/hunted)" in done.err) == (2, True)


@pytest.mark.parametrize("command", [["explain", "0"], ["compare"], ["query", "leaderboard"], ["report"]])
def test_an_empty_lake_says_what_to_do_and_stays_empty(tmp_path, capsys, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    empty = Reader(tmp_path / "lake", capsys)
    done = empty(*command)
    assert (done.code, "run `winohunt run`" in done.err) == (2, True)
    assert empty("versions", "--json").json == []
    assert list(tmp_path.iterdir()) == []


def test_verify_names_each_damaged_file_and_the_other_versions_still_work(lake, tmp_path):
    assert {len(row["damaged"]) for row in lake("versions", "--verify", "--json").json} == {0}
    copy = lake.copy(tmp_path / "lake")
    cut, unlisted = (copy.path / "versions" / lake.id(name) for name in ("sample/fast", "bare/given"))
    (cut / "metrics.parquet").write_bytes(b"PAR1")
    (cut / "roles.parquet").unlink()
    (unlisted / "manifest.json").write_text("{")
    (copy.path / "runs" / "torn.json").write_text("{")
    done = copy("versions", "--verify")
    assert done.code == 1
    assert f"{cut}: roles, metrics" in done.err
    assert f"{unlisted}: manifest.json" in done.err
    assert len(copy("versions", "--json").json) == len(copy("query", "leaderboard", "--json").json) == 9
    assert copy("explain", "0").code == 0
    for command in (["explain", "0", "--version", "sample/fast"], ["query", "FROM all_metrics"]):
        done = copy(*command)
        assert (done.code, "versions --verify" in done.err) == (1, True)


def test_a_version_with_no_manifest_yet_is_seen_nowhere(lake, tmp_path):
    copy = lake.copy(tmp_path / "a [lake]'s *" / "version=1")
    unfinished = lake.id("odd/hunted")
    (copy.path / "versions" / unfinished / "manifest.json").unlink()
    shutil.rmtree(copy.path / "runs")
    seen = {row["version"] for row in copy("query", "SELECT DISTINCT version FROM all_problems", "--json").json}
    assert seen == {row["version"] for row in copy("versions", "--json").json}
    assert (len(seen), unfinished in seen) == (9, False)
