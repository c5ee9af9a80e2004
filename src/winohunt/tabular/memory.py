"""Rows that a Python program hands over: a DataFrame, a Hugging Face `Dataset`, or any iterable of mappings."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from winohunt.errors import InputError
from winohunt.tabular.faults import BadRow
from winohunt.tabular.headers import Header, repeated_name
from winohunt.tabular.objects import row_from_object
from winohunt.tabular.rows import Row

_FLAG = re.compile(r"--column (\w+)=(\w+)")


@dataclass(frozen=True)
class GivenRows:
    """`index` is the DataFrame's index, or counts from 0. A row's place names its position and its index label."""

    index: pd.Index
    records: list[Any]

    @classmethod
    def of(cls, rows: Any) -> "GivenRows":
        if hasattr(rows, "with_format") and hasattr(rows, "features"):  # a Dataset may be set to give tensors
            rows = rows.with_format(None)
        if isinstance(rows, pd.DataFrame):
            if name := repeated_name(map(str, rows.columns)):
                raise InputError(f"two columns are named {name!r}; rename or remove one")
            return cls(rows.index, rows.to_dict("records") or [{}] * len(rows))
        if isinstance(rows, str | bytes | PathLike | Mapping) or not isinstance(rows, Iterable):
            raise InputError(
                f"the rows are a {type(rows).__name__}; give a DataFrame, a list of rows or one split of a Dataset"
            )
        records = list(rows)
        return cls(rows.index if isinstance(rows, pd.Series) else pd.RangeIndex(len(records)), records)

    @property
    def places(self) -> list[str]:
        return [
            f"row {position}" if str(label) == str(position) else f"row {position} (index {label!r})"
            for position, label in enumerate(self.index.tolist())
        ]

    def frame(self, records: list[dict[str, object]], types: Mapping[str, str]) -> pd.DataFrame:
        """A record for each row, as a DataFrame on the rows' index. `types` gives its columns."""
        return pd.DataFrame(records, columns=list(types)).astype(dict(types)).set_axis(self.index)

    def refusal(self, reason: str) -> InputError:
        return InputError(python_wording(reason))

    def scan(self, header: Header) -> Iterator[Row | BadRow]:
        for place, record in zip(self.places, self.records, strict=True):
            record = record._asdict() if hasattr(record, "_asdict") else record  # as `DataFrame.itertuples` gives
            record = record.to_dict() if isinstance(record, pd.Series) else record
            yield row_from_object(place, plain_value(record), header)


def plain_value(value: Any) -> Any:
    """The value as JSON would give it: arrays become lists, and pandas' missing values become None."""
    if isinstance(value, Mapping):
        return {str(key): plain_value(each) for key, each in value.items()}
    if isinstance(value, np.ndarray | np.generic | pd.Series):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return list(map(plain_value, value))
    return None if value is pd.NA or value is pd.NaT else value


def python_wording(message: str) -> str:
    """Name the argument `columns` where a message about a file would name the flag `--column`."""
    return _FLAG.sub(r'columns={"\1": "\2"}', message).replace("--column", "`columns`")
