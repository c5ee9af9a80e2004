"""WSC+ (Zahraei and Emami, 2024). Its answer counts from 0, and 2 beside two options means "ambiguous"."""

import re
from itertools import takewhile

from winohunt.tabular import Row, RowError
from winohunt.tabular.faults import quoted
from winohunt.tabular.labels import read_answer
from winohunt.tabular.rows import whole_number
from winohunt.tabular.texts import tidy
from winohunt.winograd.problems.pronouns import Parts, locate, occurrences, split_at
from winohunt.winograd.problems.readers.base import Entry, Layout, gather_usable, list_cell, or_left_out
from winohunt.winograd.problems.validation import problem_from_parts

_AMBIGUOUS = 2
_NOTE = 'rows whose answer is "ambiguous" are kept unlabelled, and do not count towards accuracy'


def _parse(row: Row) -> Entry:
    parts = _locate_by_snippet(tidy(row.text("statement")), tidy(row.text("pronoun")), tidy(row.text("snippet")))
    problem = problem_from_parts(*parts, list_cell(row, "options"))
    is_ambiguous = whole_number(row.text("answer")) == _AMBIGUOUS == len(problem.candidates)
    label = None if is_ambiguous else read_answer(row.text("answer"), problem.candidates, first=0)
    return Entry(row.place, problem, label, source_id=row.key("id") or None, note=_NOTE if is_ambiguous else None)


def _locate_by_snippet(text: str, pronoun: str, snippet: str) -> Parts:
    """Of several occurrences, take the one whose neighbouring words fit the snippet best. It may be a paraphrase."""
    spans, in_snippet = occurrences(pronoun, text), occurrences(pronoun, snippet)
    if len(spans) < 2 or not in_snippet or occurrences(f"[{pronoun}]", text):
        return locate(text, pronoun)
    wanted, choices = split_at(snippet, *in_snippet[0]), [split_at(text, *span) for span in spans]
    fits = [
        _shared_start(_words(each.before)[::-1], _words(wanted.before)[::-1])
        + _shared_start(_words(each.after), _words(wanted.after))
        for each in choices
    ]
    if fits.count(max(fits)) > 1:
        raise RowError(f"the snippet does not tell which {quoted(pronoun)} is meant")
    return choices[fits.index(max(fits))]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _shared_start(one: list[str], other: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


LAYOUT = Layout(
    "the columns statement, pronoun and options",
    {"statement", "pronoun", "options"}.issubset,
    or_left_out(_parse),
    gather_usable,
    reads="id|statement|pronoun|snippet|options|answer|reason",
)
