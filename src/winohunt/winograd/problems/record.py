"""The records that a problem file is read into."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from winohunt.hashing import digest

BLANK = "_"


@dataclass(frozen=True, slots=True)
class Problem:
    """Everything that an answer may depend on. It leaves out the label, the id, the position and the twin."""

    text: str
    pronoun: str
    start: int
    candidates: tuple[str, ...]

    @property
    def end(self) -> int:
        return self.start + len(self.pronoun)

    @property
    def problem_id(self) -> str:
        return digest(self.text, self.start, self.end, self.candidates)


@dataclass(frozen=True, slots=True)
class SourceRow:
    """One row of a collection; a repeated problem has a row each time. `columns` holds the file's other cells."""

    problem: Problem
    label: int | None
    group_id: str
    source_id: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict, compare=False)


@dataclass(frozen=True, slots=True)
class Collection:
    """A file's rows in their order, with the file's hash and what its reader warns of."""

    name: str
    rows: tuple[SourceRow, ...]
    sha256: str
    warnings: tuple[str, ...] = ()
