"""Results as files: a query's rows in CSV, JSON or Parquet."""

import csv
import io
import json
import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, time
from decimal import Decimal
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from winohunt.errors import InputError
from winohunt.lake.store import Lake

# A spreadsheet runs a cell that starts with one of these as a formula.
_FORMULA_STARTS = ("=", "+", "-", "@")


@contextmanager
def output_file(path: Path, lake: Lake) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole."""
    target = path.expanduser().resolve()
    is_inside = lake.is_local and target.is_relative_to(lake.location)
    if is_inside and (target.parent != Path(lake.location) or target.name == "lake.json"):
        raise InputError(f"{path} is among the lake's own files; choose another --output")
    if target.exists() and not target.is_file():
        raise InputError(f"{path} is not a plain file; give --output a file's name")
    draft = target.with_name(f".winohunt-{os.getpid()}.draft")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        file = draft.open("wb")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; choose another --output") from error
    try:
        with file:
            yield file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def rows_of(batch: pa.RecordBatch) -> Iterator[tuple[object, ...]]:
    return zip(*(map(_as_json, column.to_pylist()) for column in batch.columns), strict=True)


def write_csv(rows: pa.RecordBatchReader, file: BinaryIO) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    try:
        writer = csv.writer(text)
        writer.writerow(map(_cell, rows.schema.names))
        for batch in rows:
            writer.writerows(map(_cell, row) for row in rows_of(batch))
    finally:
        text.detach()


def write_json(rows: pa.RecordBatchReader, file: BinaryIO) -> None:
    """An array of objects, one a line."""
    file.write(b"[")
    for place, row in enumerate(row for batch in rows for row in rows_of(batch)):
        file.write(b"," * bool(place) + b"\n" + json.dumps(dict(zip(rows.schema.names, row, strict=True))).encode())
    file.write(b"\n]\n")


def write_parquet(rows: pa.RecordBatchReader, file: BinaryIO) -> None:
    with pq.ParquetWriter(file, rows.schema, compression="zstd") as writer:
        for batch in rows:
            writer.write_batch(batch)


WRITERS: dict[str, Callable[[pa.RecordBatchReader, BinaryIO], None]] = {
    "csv": write_csv,
    "json": write_json,
    "parquet": write_parquet,
}


def _as_json(value: object) -> object:
    match value:
        case None | bool() | int() | str():
            return value
        case float():
            return value if math.isfinite(value) else None
        case Decimal():  # DuckDB's sums of integers arrive as decimals
            return int(value) if value == value.to_integral_value() else float(value)
        case date() | time():
            return value.isoformat()
        case pa.MonthDayNano():
            return f"P{value.months}M{value.days}DT{value.nanoseconds / 1e9:.6f}S"
        case list() | tuple():
            return list(map(_as_json, value))
        case dict():
            return {key: _as_json(each) for key, each in value.items()}
    return str(value)


def _cell(value: object) -> object:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else value
