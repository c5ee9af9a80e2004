"""The cache of stage results. A file holds one shard: a row for each key, with a list column for each table."""

import io
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from winohunt.lake.snapshots import blob_name
from winohunt.lake.store import Lake, parquet_bytes
from winohunt.lake.table import Table


class Results:
    """Files are named by their hash, so overlapping writers cannot clash and a damaged file counts as missing."""

    def __init__(self, lake: Lake, folder: str, tables: Sequence[Table[Any]]) -> None:
        self._lake, self._folder, self._tables = lake, f"cache/{folder}", tables
        self._entries: dict[str, pa.Table] = {}
        self._schema = pa.schema(
            [("key", pa.string()), ("problem_id", pa.string())]
            + [(table.name, pa.list_(pa.field("element", pa.struct(table.schema)))) for table in tables]
        )

    def known_keys(self) -> set[str]:
        return {key for entries in self._index().values() for key in entries["key"].to_pylist()}

    def write(self, keys: Sequence[str], problem_ids: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        """Store, under each key, that problem's rows of all the stage's tables."""
        columns = [pa.array(keys, pa.string()), pa.array(problem_ids, pa.string())]
        for table in self._tables:
            own = [[row for row in result if isinstance(row, table.record)] for result in rows]
            flat = table.to_arrow(row for result in own for row in result).to_struct_array().combine_chunks()
            columns.append(pa.ListArray.from_arrays([0, *accumulate(map(len, own))], flat))
        content = parquet_bytes(pa.table(columns, schema=self._schema))
        self._lake.write_bytes(f"{self._folder}/{blob_name(content)}.parquet", content)

    def read(self, keys: Sequence[str]) -> tuple[Mapping[str, pa.Table], set[str]]:
        """Each table's rows in the order of `keys`, and the keys that were found whole."""
        stored = pa.concat_tables([self._schema.empty_table(), *self._matching("key", keys)])
        places = pc.index_in(pa.array(keys, pa.string()), stored["key"]).drop_null()
        stored = stored.take(places)
        return {table.name: _flattened(stored, table) for table in self._tables}, set(stored["key"].to_pylist())

    def earlier(self, table: Table[Any], problem_ids: Collection[str]) -> pa.Table:
        """All the rows of `table` that are stored for these problems, under whatever key."""
        found = [_flattened(stored, table) for stored in self._matching("problem_id", problem_ids)]
        return pa.concat_tables([table.schema.empty_table(), *found])

    def _matching(self, column: str, values: Collection[str]) -> Iterator[pa.Table]:
        wanted = pa.array(list(values), pa.string())
        for name, entries in self._index().items():
            if pc.any(pc.is_in(entries[column], wanted)).as_py() and (stored := self._whole(name)) is not None:
                yield stored.filter(pc.is_in(stored[column], wanted))

    def _whole(self, name: str) -> pa.Table | None:
        try:
            content = self._lake.read_bytes(f"{self._folder}/{name}")
        except FileNotFoundError:  # pruned since it was listed
            content = b""
        if f"{blob_name(content)}.parquet" == name:
            return pq.ParquetFile(io.BytesIO(content)).read().cast(self._schema)
        self._entries[name] = self._schema.empty_table()
        return None

    def _index(self) -> dict[str, pa.Table]:
        names = self._lake.names(self._folder)
        for name in names:
            if name not in self._entries or not self._entries[name].num_rows:
                try:
                    entries = self._lake.read_table(f"{self._folder}/{name}", ["key", "problem_id"])
                    entries.validate(full=True)
                    self._entries[name] = entries.select(["key", "problem_id"])
                except (pa.ArrowException, OSError, KeyError, ValueError):
                    self._entries[name] = self._schema.empty_table()
        return {name: self._entries[name] for name in names}


def _flattened(stored: pa.Table, table: Table[Any]) -> pa.Table:
    rows = pc.list_flatten(stored[table.name])
    return pa.Table.from_struct_array(rows) if len(rows) else table.schema.empty_table()
