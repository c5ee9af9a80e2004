import tempfile
from datetime import UTC, datetime

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from winohunt.lake import versions
from winohunt.lake.parts import Parts
from winohunt.lake.store import Lake
from winohunt.lake.versions import Latest, Provenance

PROVENANCE = Provenance(task="t", collection="c", experiment="e", settings={}, inputs={}, models={}, stage_versions={})
TABLES = {name: pa.table({"number": [1, 2]}) for name in ("one", "two", "three")}


def publish(lake, version, day):
    versions.write_version(lake, version, PROVENANCE, Parts.of(TABLES), {})
    versions.advance_latest(lake, "c", "e", Latest(version=version, as_of=datetime(2020, 1, day, tzinfo=UTC)))


@given(st.lists(st.tuples(st.sampled_from("xyz"), st.integers(1, 5)), min_size=1, max_size=6))
def test_latest_is_the_last_version_of_the_newest_snapshot_in_any_order_of_publishing(published):
    with tempfile.TemporaryDirectory() as folder:
        for version, day in published:
            publish(Lake(folder), version, day)
        expected, _ = max(reversed(published), key=lambda each: each[1])
        assert versions.read_latest(Lake(folder), "c", "e").version == expected


def test_a_version_that_was_deleted_by_hand_does_not_hold_latest(tmp_path):
    publish(lake := Lake(tmp_path), "new", 2)
    lake.delete("versions/new")
    publish(lake, "old", 1)
    assert versions.read_latest(lake, "c", "e").version == "old"


def test_changed_and_missing_files_are_found_by_the_manifests_hashes(tmp_path):
    publish(lake := Lake(tmp_path), "v", 1)
    assert versions.damaged_tables(lake, "v") == []
    lake.write_table("versions/v/one.parquet", pa.table({"number": [1, 3], "version": ["v", "v"]}))
    lake.delete("versions/v/three.parquet")
    assert versions.damaged_tables(lake, "v") == ["one", "three"]


def test_tables_without_a_manifest_are_no_version(tmp_path):
    (lake := Lake(tmp_path)).write_table("versions/v/one.parquet", TABLES["one"])
    assert versions.version_ids(lake) == []
    publish(lake, "v", 1)
    assert (versions.version_ids(lake), versions.damaged_tables(lake, "v")) == (["v"], [])
