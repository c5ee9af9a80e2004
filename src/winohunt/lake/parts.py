"""Reads and writes a collection's tables a part at a time, so that memory does not grow with the collection.

A part is `PART_SIZE` consecutive rows of `problems`, together with every other table's rows for those problems.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from winohunt.lake.store import MemoryStore, Store, file_sha256, parquet_bytes
from winohunt.lake.table import LazyTables, Tables

PART_SIZE = 10_000
# In a file's metadata, this gives the part size if each row group holds one part.
_BY_PART = b"winohunt.part_size"


class Parts(LazyTables):
    """The named Parquet files of a folder. Indexing by a name reads that whole table.

    A file that is not stored by parts is held in memory once a part of it is read. The source file's own tables and
    the predictions are such files, because their rows keep the order of the source.
    """

    def __init__(self, store: Store, folder: str, names: Iterable[str]) -> None:
        super().__init__(names, self.columns)
        self._store, self._folder = store, folder
        self._split: dict[str, tuple[pa.Table, np.ndarray]] = {}
        self._last: dict[str, tuple[int, pa.Table]] = {}

    @staticmethod
    def of(tables: Tables) -> "Parts":
        store = MemoryStore()
        for name, table in tables.items():
            store.write_bytes(f"tables/{name}.parquet", parquet_bytes(table))
        return Parts(store, "tables", tables)

    @cached_property
    def problem_ids(self) -> pa.Array:
        return self.columns("problems", ["problem_id"])["problem_id"].combine_chunks()

    @property
    def count(self) -> int:
        return max(1, math.ceil(len(self.problem_ids) / PART_SIZE))

    def part(self, number: int) -> Tables:
        """Only tables with a `problem_id` column can be read from it."""
        return LazyTables(self, partial(self._of_part, number))

    def parts(self) -> Iterator[Tables]:
        return map(self.part, range(self.count))

    def covering(self, problem_ids: Sequence[str]) -> Tables:
        """Each table's rows for these problems."""
        wanted = pa.array(problem_ids, pa.string())
        numbers = np.unique(pc.indices_nonzero(pc.is_in(self.problem_ids, wanted)).to_numpy() // PART_SIZE).tolist()

        def read(name: str) -> pa.Table:
            parts = (self._of_part(number, name) for number in numbers or [0])
            return pa.concat_tables(rows.filter(pc.is_in(rows["problem_id"], wanted)) for rows in parts)

        return LazyTables(self, read)

    def columns(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        with self._file(name) as file:
            return file.read(columns).replace_schema_metadata()

    def schema(self, name: str) -> pa.Schema:
        with self._file(name) as file:
            return file.schema_arrow

    def row_count(self, name: str) -> int:
        with self._file(name) as file:
            return int(file.metadata.num_rows)

    def sha256(self, name: str) -> str:
        return file_sha256(self._store, self._path(name))

    def copy(self, name: str, sink: BinaryIO, change: Callable[[pa.Table], pa.Table]) -> None:
        """Write the table to `sink` in the same row groups, each passed through `change`."""
        with self._file(name) as file:
            schema = change(file.schema_arrow.empty_table()).schema.with_metadata(file.schema_arrow.metadata or {})
            with _row_groups(sink, schema) as add:
                for number in range(file.num_row_groups):
                    add(change(file.read_row_group(number)))

    @contextmanager
    def writing(self, name: str, schema: pa.Schema) -> Iterator[Callable[[pa.Table], None]]:
        """Gives a function that must be called with the rows of each part in turn."""
        marked = schema.with_metadata({_BY_PART: str(PART_SIZE)}) if self.count > 1 else schema
        with self._store.writing(self._path(name)) as sink, _row_groups(sink, marked) as add:
            yield add

    def write(self, name: str, table: pa.Table) -> None:
        self._store.write_bytes(self._path(name), parquet_bytes(table))

    def _of_part(self, number: int, name: str) -> pa.Table:
        if self._last.get(name, (None,))[0] != number:
            self._last.pop(name, None)
            self._last[name] = number, self[name] if self.count == 1 else self._read_part(number, name)
        return self._last[name][1]

    def _read_part(self, number: int, name: str) -> pa.Table:
        if name not in self._split:
            with self._file(name) as file:
                size = (file.schema_arrow.metadata or {}).get(_BY_PART, 0)
                if int(size) == PART_SIZE and file.num_row_groups == self.count:
                    return file.read_row_group(number).replace_schema_metadata()
            # A row of an unknown problem goes to the first part, where the gate finds it.
            places = pc.index_in((table := self[name])["problem_id"], self.problem_ids).fill_null(0)
            self._split[name] = table, places.to_numpy() // PART_SIZE
        table, numbers = self._split[name]
        return table.filter(pa.array(numbers == number))

    @contextmanager
    def _file(self, name: str) -> Iterator[pq.ParquetFile]:
        with self._store.open(self._path(name)) as file:
            yield pq.ParquetFile(file)

    def _path(self, name: str) -> str:
        return f"{self._folder}/{name}.parquet"


@contextmanager
def _row_groups(sink: BinaryIO, schema: pa.Schema) -> Iterator[Callable[[pa.Table], None]]:
    with pq.ParquetWriter(sink, schema, compression="zstd") as writer:
        yield lambda rows: writer.write_table(rows.combine_chunks(), row_group_size=max(1, rows.num_rows))
