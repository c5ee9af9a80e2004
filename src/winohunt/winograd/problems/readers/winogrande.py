"""WinoGrande: a sentence with a blank. The copy on Hugging Face has no `qID`."""

import re

from winohunt.hashing import digest
from winohunt.tabular import Row
from winohunt.tabular.labels import read_answer
from winohunt.winograd.problems.pronouns import at_blank
from winohunt.winograd.problems.readers.base import Entry, Layout, Reading, numbered_cells
from winohunt.winograd.problems.validation import problem_from_parts


def _parse(row: Row) -> Entry:
    problem = problem_from_parts(*at_blank(row.verbatim("sentence")), numbered_cells(row, "option"))
    source_id = row.key("qid") or row.key("q_id") or None
    # The suffix is the answer. It is never read as one, and it stays out of the group's id.
    group_id = digest("group", re.sub(r"-[12]$", "", source_id)) if source_id else None
    return Entry(row.place, problem, read_answer(row.text("answer"), problem.candidates), group_id, source_id)


LAYOUT = Layout(
    "the columns sentence, option1 and option2",
    {"sentence", "option_1"}.issubset,
    _parse,
    Reading,
    reads=r"q_?id|sentence|option_\d+|answer",
)
