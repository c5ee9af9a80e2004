"""Published versions, and the `latest` pointers to them."""

from collections.abc import Mapping
from datetime import datetime

import pyarrow as pa
from pydantic import BaseModel, JsonValue

from winohunt.lake.snapshots import blob_name
from winohunt.lake.store import FORMAT, Lake, json_bytes, parquet_bytes
from winohunt.lake.table import Tables

MANIFEST = "manifest.json"
VALIDATION = "validation.json"


class CheckResult(BaseModel, frozen=True):
    table: str
    check: str
    success: bool
    detail: str = ""


class Validation(BaseModel, frozen=True):
    """The gate's verdict, which is stored with the version."""

    success: bool
    checks: list[CheckResult]


class TableFile(BaseModel, frozen=True):
    rows: int
    sha256: str


class Provenance(BaseModel, frozen=True):
    """All that decides a version. Its hash is the version's id."""

    task: str
    collection: str
    experiment: str
    settings: dict[str, JsonValue]
    inputs: dict[str, str]
    models: dict[str, str]
    stage_versions: dict[str, int]


class Manifest(Provenance, frozen=True):
    format: int = FORMAT
    version: str
    tables: dict[str, TableFile]


class Latest(BaseModel, frozen=True):
    """`as_of` is the date of the snapshot that the version solved."""

    version: str
    as_of: datetime


def version_ids(lake: Lake) -> list[str]:
    return [version for version in lake.names("versions") if is_published(lake, version)]


def is_published(lake: Lake, version: str) -> bool:
    return lake.exists(f"versions/{version}/{MANIFEST}")


def read_manifest(lake: Lake, version: str) -> Manifest:
    return lake.read_model(f"versions/{version}/{MANIFEST}", Manifest)


def read_version_table(lake: Lake, version: str, table: str) -> pa.Table:
    return lake.read_table(f"versions/{version}/{table}.parquet")


def write_version(
    lake: Lake, version: str, provenance: Provenance, tables: Tables, documents: Mapping[str, bytes]
) -> None:
    """Write the tables, the other documents and then the manifest. A version that exists is left as it is."""
    files, listed = {}, {}
    for name, table in tables.items():
        content = parquet_bytes(table.append_column("version", pa.repeat(version, table.num_rows)))
        files[f"{name}.parquet"] = content
        listed[name] = TableFile(rows=table.num_rows, sha256=blob_name(content))
    manifest = Manifest(version=version, tables=listed, **provenance.model_dump())
    lake.write_folder(f"versions/{version}", {**files, **documents, MANIFEST: json_bytes(manifest)})


def damaged_tables(lake: Lake, version: str) -> list[str]:
    """The version's tables whose files are missing or differ from the manifest's hashes."""
    paths = {
        name: (f"versions/{version}/{name}.parquet", file) for name, file in read_manifest(lake, version).tables.items()
    }
    return [
        name
        for name, (path, file) in paths.items()
        if not lake.exists(path) or blob_name(lake.read_bytes(path)) != file.sha256
    ]


def read_latest(lake: Lake, collection: str, experiment: str) -> Latest | None:
    path = f"latest/{collection}/{experiment}.json"
    return lake.read_model(path, Latest) if lake.exists(path) else None


def advance_latest(lake: Lake, collection: str, experiment: str, latest: Latest) -> None:
    """Point `latest` at a version, unless it already points at one of a newer snapshot."""
    with lake.lock():
        current = read_latest(lake, collection, experiment)
        if current is None or (current.as_of <= latest.as_of and current.version != latest.version):
            lake.write_model(f"latest/{collection}/{experiment}.json", latest)
