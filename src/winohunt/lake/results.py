"""The cache of stage results. A file holds one shard: a row for each key, with a list column for each table."""

import io
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from winohunt.lake.snapshots import blob_name
from winohunt.lake.store import Store, parquet_bytes
from winohunt.lake.table import Table

_INDEX = pa.schema([("key", pa.string()), ("problem_id", pa.string())])
_FILE = pa.field("file", pa.string())


class Results:
    """Files are named by their hash, so overlapping writers cannot clash and a damaged file counts as missing."""

    def __init__(self, store: Store, folder: str, tables: Sequence[Table[Any]]) -> None:
        self._store, self._folder, self._tables = store, f"cache/{folder}", tables
        self._entries: dict[str, pa.Table | None] = {}
        self._damaged: set[str] = set()
        self._schema = pa.schema(
            [*_INDEX, *((table.name, pa.list_(pa.field("element", pa.struct(table.schema)))) for table in tables)]
        )

    def known(self, keys: Collection[str]) -> set[str]:
        """The subset of `keys` that is stored."""
        return set(self._index_of("key", keys)["key"].to_pylist())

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
        stored = pa.concat_tables([self._schema.empty_table(), *self._stored("key", keys)])
        places = pc.index_in(pa.array(keys, pa.string()), stored["key"]).drop_null()
        stored = stored.take(places)
        return {table.name: _flattened(stored, table) for table in self._tables}, set(stored["key"].to_pylist())

    def earlier(self, table: Table[Any], problem_ids: Collection[str]) -> pa.Table:
        """All the rows of `table` that are stored for these problems, under whatever key."""
        found = [_flattened(stored, table) for stored in self._stored("problem_id", problem_ids)]
        return pa.concat_tables([table.schema.empty_table(), *found])

    def _stored(self, column: str, values: Collection[str]) -> Iterator[pa.Table]:
        """From each undamaged file, the results that have one of `values` in `column`."""
        wanted = pa.array(list(values), pa.string())
        for name in self._holding(column, values):
            if (stored := self._whole(name)) is not None:
                yield stored.filter(pc.is_in(stored[column], wanted))

    def _holding(self, column: str, values: Collection[str]) -> list[str]:
        return sorted(self._index_of(column, values)["file"].unique().to_pylist())

    def _whole(self, name: str) -> pa.Table | None:
        try:
            content = self._store.read_bytes(f"{self._folder}/{name}")
        except FileNotFoundError:  # pruned since it was listed
            content = b""
        if f"{blob_name(content)}.parquet" == name:
            return pq.ParquetFile(io.BytesIO(content)).read().cast(self._schema)
        self._entries.pop(name, None)
        self._damaged.add(name)
        return None

    def _index_of(self, column: str, values: Collection[str]) -> pa.Table:
        """The key, problem and file of each stored result that has one of `values` in `column`."""
        names = self._store.names(self._folder)
        self._entries = {name: self._entries.get(name) or self._read_entries(name) for name in names}
        index = pa.concat_tables([_INDEX.append(_FILE).empty_table(), *filter(None, self._entries.values())])
        return index.filter(pc.is_in(index[column], pa.array(list(values), pa.string())))

    def _read_entries(self, name: str) -> pa.Table | None:
        if name in self._damaged and self._whole(name) is None:
            return None
        try:
            entries = self._store.read_table(f"{self._folder}/{name}", _INDEX.names)
            entries.validate(full=True)
            return entries.select(_INDEX.names).cast(_INDEX).append_column(_FILE, pa.repeat(name, len(entries)))
        except (pa.ArrowException, OSError, KeyError, ValueError):
            return None


def _flattened(stored: pa.Table, table: Table[Any]) -> pa.Table:
    rows = pc.list_flatten(stored[table.name])
    return pa.Table.from_struct_array(rows) if len(rows) else table.schema.empty_table()
