"""WinoGrande: a sentence with a blank. The copy on Hugging Face has no `qID`."""

import re
from collections import Counter
from dataclasses import replace

from winohunt.hashing import digest
from winohunt.tabular import Row
from winohunt.tabular.labels import read_answer
from winohunt.winograd.problems.pronouns import at_blank
from winohunt.winograd.problems.readers.base import Entry, Layout, Reading, numbered_cells
from winohunt.winograd.problems.validation import problem_from_parts

# The makers' twins differ only in this suffix. It gives the answer away, so it is never read or put in a group's id.
_SUFFIX = re.compile(r"-[12]$")


def _parse(row: Row) -> Entry:
    problem = problem_from_parts(*at_blank(row.verbatim("sentence")), numbered_cells(row, "option"))
    source_id = row.key("qid") or row.key("q_id") or None
    return Entry(row.place, problem, read_answer(row.text("answer"), problem.candidates), source_id=source_id)


def _gather(entries: list[Entry]) -> Reading:
    """Group the rows by `qID` where it names twins. Where it only numbers the rows, twins are found by their text."""
    ids = [entry.source_id for entry in entries if entry.source_id]
    stems = {each: _SUFFIX.sub("", each) for each in ids}
    if all(map(_SUFFIX.search, ids)) and len(set(stems.values())) < len(stems):
        groups = stems
    else:
        groups = {each: stems[each] for each, count in Counter(ids).items() if count > 1}
    return Reading(
        [
            replace(entry, group_id=digest("group", groups[entry.source_id])) if entry.source_id in groups else entry
            for entry in entries
        ]
    )


LAYOUT = Layout(
    "the columns sentence, option1 and option2",
    {"sentence", "option_1"}.issubset,
    _parse,
    _gather,
    reads=r"q_?id|sentence|option_\d+|answer",
)
