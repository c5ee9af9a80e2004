"""A lake's tables as DataFrames, for notebooks."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from winohunt.lake.store import Lake
from winohunt.results.catalogue import LATEST, Catalogue
from winohunt.results.database import run_query, sql_of

# Left to itself, pandas would turn `label` into floats and `is_correct` into objects wherever one is null.
_NULLABLE = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}


class LakeReader:
    """A `version` is an id, a unique prefix, `latest` or `COLLECTION/EXPERIMENT[@DATE]`. Each call rereads the lake."""

    def __init__(self, lake: Lake) -> None:
        self._lake = lake

    def __repr__(self) -> str:
        return f"winohunt.open_lake({self._lake.location!r})"

    def versions(self) -> pd.DataFrame:
        """The published versions, the newest first."""
        return self.query("FROM versions")

    def tables(self, version: str = LATEST) -> list[str]:
        """The names of a version's tables."""
        return list(Catalogue(self._lake).find(version).manifest.tables)

    def table(self, name: str, version: str = LATEST) -> pd.DataFrame:
        """One table of one version."""
        catalogue = Catalogue(self._lake)
        return _frame(catalogue.table(catalogue.find(version), name))

    def query(self, sql: str, version: str = LATEST, against: str | None = None) -> pd.DataFrame:
        """The result of SQL or of a named analysis, as `winohunt query` gives it."""
        catalogue = Catalogue(self._lake)
        found = catalogue.find(version)
        earlier = catalogue.baseline(found) if against is None else catalogue.find(against)
        with run_query(self._lake, sql_of(sql), found, earlier) as rows:
            return _frame(rows.read_all())


def open_lake(path: str | Path | None = None) -> LakeReader:
    """Open a lake for reading: a folder or an s3:// address. Without `path`, `WINOHUNT_LAKE` or else ./lake."""
    lake = Lake(path)
    Catalogue(lake).find()
    return LakeReader(lake)


def _frame(table: pa.Table) -> pd.DataFrame:
    fields = [
        field.with_type(pa.float64() if field.type.scale else pa.int64()) if pa.types.is_decimal(field.type) else field
        for field in table.schema
    ]
    return table.cast(pa.schema(fields)).to_pandas(types_mapper=_NULLABLE.get)
