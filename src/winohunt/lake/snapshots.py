"""Immutable inputs: Parquet files named by their hash, and the named collections made of them."""

import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel

from winohunt.errors import WinohuntError
from winohunt.lake.store import Lake, parquet_bytes
from winohunt.lake.table import Tables


class Snapshot(BaseModel, frozen=True):
    """A collection's contents at one time. `sha256` is its file's hash, and `tables` gives each table's blob."""

    collection: str
    task: str
    sha256: str
    as_of: datetime
    tables: dict[str, str]


def stamp(as_of: datetime) -> str:
    """A file name that sorts by time."""
    return f"{as_of.astimezone(UTC):%Y%m%dT%H%M%S%f}"


def blob_name(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def store_blob(lake: Lake, table: pa.Table) -> str:
    content = parquet_bytes(table)
    name = blob_name(content)
    path = f"snapshots/{name}.parquet"
    if not lake.exists(path) or lake.read_bytes(path) != content:
        lake.write_bytes(path, content)
    return name


def read_blob(lake: Lake, name: str) -> pa.Table:
    path = f"snapshots/{name}.parquet"
    content = lake.read_bytes(path)
    if blob_name(content) != name:
        raise WinohuntError(f"{lake.address(path)} is damaged; add its source file to the lake again")
    return pq.ParquetFile(pa.BufferReader(content)).read()


def store_blobs(lake: Lake, tables: Tables) -> dict[str, str]:
    return {name: store_blob(lake, table) for name, table in tables.items()}


def read_blobs(lake: Lake, blobs: Mapping[str, str]) -> Tables:
    return {name: read_blob(lake, blob) for name, blob in blobs.items()}
