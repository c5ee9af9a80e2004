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

_INDEX = pa.schema([("key", pa.string()), ("problem_id", pa.string())])


class MemoryStore:
    """Holds the cache's files in memory, for a walk that must write nothing to the lake."""

    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}

    def names(self, folder: str) -> list[str]:
        return [path.rpartition("/")[2] for path in self._files if path.startswith(f"{folder}/")]

    def read_bytes(self, path: str) -> bytes:
        return self._files[path]

    def read_table(self, path: str, columns: list[str]) -> pa.Table:
        return pq.ParquetFile(io.BytesIO(self._files[path])).read(columns)

    def write_bytes(self, path: str, content: bytes) -> None:
        self._files[path] = content


Store = Lake | MemoryStore


class Results:
    """Files are named by their hash, so overlapping writers cannot clash and a damaged file counts as missing."""

    def __init__(self, store: Store, folder: str, tables: Sequence[Table[Any]]) -> None:
        self._store, self._folder, self._tables = store, f"cache/{folder}", tables
        self._entries: dict[str, pa.Table] = {}
        self._schema = pa.schema(
            [*_INDEX, *((table.name, pa.list_(pa.field("element", pa.struct(table.schema)))) for table in tables)]
        )

    def known(self, keys: Collection[str]) -> set[str]:
        """The subset of `keys` that is stored."""
        stored = pa.chunked_array([each["key"].combine_chunks() for each in self._index().values()], pa.string())
        return set(stored.filter(pc.is_in(stored, pa.array(list(keys), pa.string()))).to_pylist())

    def files(self, keys: Collection[str]) -> list[str]:
        """The paths of the files that hold any of `keys`."""
        return [f"{self._folder}/{name}" for name in self._holding("key", keys)]

    def write(self, keys: Sequence[str], problem_ids: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        """Store, under each key, that problem's rows of all the stage's tables."""
        columns = [pa.array(keys, pa.string()), pa.array(problem_ids, pa.string())]
        for table in self._tables:
            table_rows = [[row for row in result if isinstance(row, table.record)] for result in rows]
            flat = table.to_arrow(row for result in table_rows for row in result).to_struct_array().combine_chunks()
            columns.append(pa.ListArray.from_arrays([0, *accumulate(map(len, table_rows))], flat))
        content = parquet_bytes(pa.table(columns, schema=self._schema))
        self._store.write_bytes(f"{self._folder}/{blob_name(content)}.parquet", content)

    def read(self, keys: Sequence[str]) -> tuple[Mapping[str, pa.Table], set[str]]:
        """Each table's rows in the order of `keys`, and the keys that were found in undamaged files."""
        stored = pa.concat_tables([self._schema.empty_table(), *self._whole_files("key", keys)])
        places = pc.index_in(pa.array(keys, pa.string()), stored["key"]).drop_null()
        stored = stored.take(places)
        return {table.name: _flattened(stored, table) for table in self._tables}, set(stored["key"].to_pylist())

    def earlier(self, table: Table[Any], problem_ids: Collection[str]) -> pa.Table:
        """All the rows of `table` that are stored for these problems, under whatever key."""
        wanted = pc.field("problem_id").isin(pa.array(list(problem_ids), pa.string()))
        found = [_flattened(stored.filter(wanted), table) for stored in self._whole_files("problem_id", problem_ids)]
        return pa.concat_tables([table.schema.empty_table(), *found])

    def _whole_files(self, column: str, values: Collection[str]) -> Iterator[pa.Table]:
        return (stored for name in self._holding(column, values) if (stored := self._whole(name)) is not None)

    def _holding(self, column: str, values: Collection[str]) -> list[str]:
        # One look-up serves all the files, since each look-up builds a hash table of `values`.
        index, wanted = self._index(), pa.array(list(values), pa.string())
        stored = pa.chunked_array([each[column].combine_chunks() for each in index.values()], pa.string())
        is_wanted, ends = pc.is_in(stored, wanted), accumulate(len(each) for each in index.values())
        return [
            name
            for (name, entries), end in zip(index.items(), ends, strict=True)
            if pc.any(is_wanted[end - len(entries) : end]).as_py()
        ]

    def _whole(self, name: str) -> pa.Table | None:
        try:
            content = self._store.read_bytes(f"{self._folder}/{name}")
        except FileNotFoundError:  # pruned since it was listed
            content = b""
        if f"{blob_name(content)}.parquet" == name:
            return pq.ParquetFile(io.BytesIO(content)).read().cast(self._schema)
        self._entries[name] = self._schema.empty_table()
        return None

    def _index(self) -> dict[str, pa.Table]:
        names = self._store.names(self._folder)
        for name in names:
            if name not in self._entries or not self._entries[name].num_rows:
                try:
                    entries = self._store.read_table(f"{self._folder}/{name}", ["key", "problem_id"])
                    entries.validate(full=True)
                    self._entries[name] = entries.select(["key", "problem_id"]).cast(_INDEX)
                except (pa.ArrowException, OSError, KeyError, ValueError):
                    self._entries[name] = self._schema.empty_table()
        return {name: self._entries[name] for name in names}


def _flattened(stored: pa.Table, table: Table[Any]) -> pa.Table:
    rows = pc.list_flatten(stored[table.name])
    return pa.Table.from_struct_array(rows) if len(rows) else table.schema.empty_table()
