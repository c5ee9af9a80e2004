"""Keys a stage's results by what made them, and computes the missing ones."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from winohunt.hashing import digest
from winohunt.lake.parts import Parts
from winohunt.lake.results import Results
from winohunt.lake.store import Store
from winohunt.lake.table import Table, Tables
from winohunt.pipeline.graph import Case, CollectionStage, ProblemStage, SnapshotStage, Stage

WHOLE_COLLECTION = ""


class KeyedStage:
    """A stage, the tables that it reads and its cache. A `CollectionStage`'s result has the id `WHOLE_COLLECTION`."""

    def __init__(self, stage: Stage[Any], tables: Parts, store: Store, run_id: str) -> None:
        self._stage, self._tables, self._run_id = stage, tables, run_id
        models = {role: model.identity for role, model in stage.models().items()}
        shape = [(table.name, table.schema.names) for table in stage.writes]
        self.folder = f"{stage.name}/{digest(stage.version, shape, models, stage.resources)}"
        # The first stage's tables are already in the snapshot, so its results record only that it was read.
        self.cached_tables = () if isinstance(stage, SnapshotStage) else stage.writes
        self._results = Results(store, self.folder, self.cached_tables)
        self._survey = stage.survey(tables) if isinstance(stage, ProblemStage) else None

    def keys_by_part(self) -> Iterator[dict[str, str]]:
        """For each part of the collection, its problems' keys in their order."""
        base = digest(self.folder, self._stage.key_settings(), self._survey, length=32)
        if isinstance(self._stage, ProblemStage):
            yield from (self._keys_of(part, base) for part in self._tables.parts())
        else:
            contents = {name: self._tables.sha256(name) for name in self._tables}
            yield {WHOLE_COLLECTION: digest(base, contents, length=32)}

    def _keys_of(self, part: Tables, base: str) -> dict[str, str]:
        # The problem's id is part of the key, because two problems with no rows to read still need separate results.
        hashes = {each: hashlib.sha256(f"{base}{each}".encode()) for each in part["problems"]["problem_id"].to_pylist()}
        for place, table in enumerate(self._stage.reads):
            for batch in part[table.name].to_batches(max_chunksize=50_000):
                columns = batch.to_pydict()
                for problem_id, row in zip(columns["problem_id"], zip(*columns.values(), strict=True), strict=True):
                    hashes[problem_id].update(f"{place}{row!a}".encode())
        return {problem_id: each.hexdigest()[:32] for problem_id, each in hashes.items()}

    def missing(self, keys: Mapping[str, str]) -> dict[str, str]:
        known = self._results.known(self._either(keys))
        return {each: key for each, key in keys.items() if key not in known and self._for_this_run(key) not in known}

    def compute(self, keys: Mapping[str, str]) -> None:
        """Compute these keys and store them as one shard."""
        if not keys:
            return
        if not isinstance(self._stage, ProblemStage):
            records = self._stage.compute(self._tables) if isinstance(self._stage, CollectionStage) else ()
            self._results.write(list(keys.values()), list(keys), [list(records)])
            return
        covering = self._tables.covering(list(keys))
        tables = {table.name: covering[table.name] for table in self._stage.reads}
        if self._stage.remembers:
            tables[self._stage.remembers.name] = self._results.earlier(self._stage.remembers, keys)
        read = [table for table in (*self._stage.reads, self._stage.remembers) if table]
        rows = _by_problem(self._stage.compute(cases_of(read, tables, list(keys))))
        stored = [key if self._stage.is_reusable(rows[each]) else self._for_this_run(key) for each, key in keys.items()]
        self._results.write(stored, list(keys), [rows[each] for each in keys])

    def read(self, keys: Mapping[str, str]) -> tuple[Tables, dict[str, str]]:
        """The stage's tables from the cache, and the keys that were missing or damaged there."""
        known = self._results.known(list(map(self._for_this_run, keys.values())))
        stored = {each: run_key if (run_key := self._for_this_run(key)) in known else key for each, key in keys.items()}
        tables, found = self._results.read(list(stored.values()))
        return tables, {each: keys[each] for each, key in stored.items() if key not in found}

    def files(self, keys: Mapping[str, str]) -> list[str]:
        """The cache files that hold these keys."""
        return self._results.files(self._either(keys))

    def _either(self, keys: Mapping[str, str]) -> list[str]:
        return [*keys.values(), *map(self._for_this_run, keys.values())]

    def _for_this_run(self, key: str) -> str:
        return f"{key}-{self._run_id}"


def cases_of(read: Iterable[Table[Any]], tables: Tables, problem_ids: Sequence[str]) -> list[Case]:
    """Each problem's rows of the tables in `read`."""

    def grouped(table: Table[Any]) -> Mapping[str, list[Any]]:
        rows = tables.get(table.name, table.schema.empty_table())
        return _by_problem(table.from_arrow(rows.filter(pc.is_in(rows["problem_id"], pa.array(problem_ids)))))

    rows = {table.name: grouped(table) for table in read}
    return [Case(each, {name: by_problem[each] for name, by_problem in rows.items()}) for each in problem_ids]


def _by_problem(rows: Iterable[Any]) -> Mapping[str, list[Any]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.problem_id].append(row)
    return grouped
