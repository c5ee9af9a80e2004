"""Reads a collection from a file, an address or a known name."""

import re
import warnings
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

from winohunt.errors import InputError, WinohuntError
from winohunt.hashing import file_sha256
from winohunt.tabular import DEFAULT_ENCODING
from winohunt.tabular.files import UserFile
from winohunt.winograd.problems.doubts import note_warnings, repeat_warnings
from winohunt.winograd.problems.formats import read_file
from winohunt.winograd.problems.known import KNOWN, fetch_known, record_sha256
from winohunt.winograd.problems.pronouns import locate
from winohunt.winograd.problems.record import Collection, Problem, SourceRow
from winohunt.winograd.problems.twins import group_ids
from winohunt.winograd.problems.validation import problem_from_parts

_ADDRESS = re.compile(r"[a-z][a-z0-9+]+://", re.IGNORECASE)


def read_problems(
    path: str | Path,
    *,
    format: str | None = None,
    encoding: str = DEFAULT_ENCODING,
    columns: Mapping[str, str] | None = None,
) -> list[SourceRow]:
    """Read a file, an http(s) address or a known name such as `"wsc273"`, and give its rows in their order.

    Each row has `problem` (`text`, `pronoun`, `start`, `candidates`, `problem_id`), `label` (from 0, or None),
    `group_id`, `source_id` and `columns`, the file's other cells. The argument `columns` names the heading that holds
    each role, as in `{"text": "Passage"}`. Bad input raises `InputError`; doubtful input gives a `UserWarning`.
    """
    collection = read_collection(path, format=format, encoding=encoding, columns=columns)
    for warning in collection.warnings:
        warnings.warn(warning, stacklevel=2)
    return list(collection.rows)


def read_collection(
    source: str | Path,
    *,
    format: str | None = None,
    encoding: str = DEFAULT_ENCODING,
    columns: Mapping[str, str] | None = None,
) -> Collection:
    """A `Path` is always a file. A string is a known name or an address where it looks like one."""
    if isinstance(source, str) and source in KNOWN:
        if columns:
            raise InputError(f"--column does not apply to the known collection {source}; leave it out")
        return _read_known(source)
    if isinstance(source, str) and _ADDRESS.match(source):
        from winohunt.tabular.downloads import download, shown_address

        file = UserFile(download(source), shown_address(source), encoding)
    else:
        file = _local_file(str(source), encoding)
    return _collection(file.path.stem, file, format, columns or {})


def make_problem(text: str, candidates: Sequence[str]) -> Problem:
    """Make a problem of a text with its pronoun in [brackets], or with a blank, and of its candidates."""
    if isinstance(candidates, str):
        raise InputError("the candidates are one string; give a list of two or more")
    return problem_from_parts(*locate(text), list(candidates))


def _local_file(name: str, encoding: str) -> UserFile:
    file = UserFile(Path(name), name, encoding)
    try:
        file.check_readable()
    except InputError as error:
        if not file.path.suffix and (near := get_close_matches(name.lower(), KNOWN, 1)):
            raise InputError(f"{error}, or did you mean the collection {near[0]}?") from error
        raise
    return file


def _read_known(name: str) -> Collection:
    known = KNOWN[name]
    collection = _collection(name, UserFile(fetch_known(name), known.url), None, {}, known.count)
    if known.count and len(collection.rows) < known.count:
        raise WinohuntError(
            f"{known.url}: the file holds {len(collection.rows):,} problems, not {known.count:,}; "
            "try again, or download the file yourself and pass its path instead"
        )
    if not known.sha256:
        record_sha256(name, collection.sha256)
    return collection


def _collection(
    name: str, file: UserFile, format: str | None, columns: Mapping[str, str], count: int | None = None
) -> Collection:
    reading = read_file(file, format, columns)
    entries = reading.entries[:count]
    if not entries:
        raise file.refusal("; ".join(["the file holds no problems", *(reading.warnings or ["add one a row"])]))
    found = group_ids(entry.problem for entry in entries if entry.group_id is None)
    rows = (
        SourceRow(entry.problem, entry.label, entry.group_id or found[entry.problem], entry.source_id, entry.columns)
        for entry in entries
    )
    doubts = (
        f"{file.name}: {warning}" for warning in (*reading.warnings, *note_warnings(entries), *repeat_warnings(entries))
    )
    return Collection(name, tuple(rows), file_sha256(file.path), tuple(doubts))
