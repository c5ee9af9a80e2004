"""GAP (Webster et al., 2018) and KITMUS: a text, a pronoun's offset, and two names, each marked right or wrong."""

from winohunt.tabular import Row, RowError
from winohunt.tabular.labels import read_verdict
from winohunt.winograd.problems.pronouns import locate
from winohunt.winograd.problems.readers.base import Entry, Layout, Reading
from winohunt.winograd.problems.validation import problem_from_parts

_NOTE = "rows in which neither name is right are kept unlabelled, and do not count towards accuracy"


def _parse(row: Row) -> Entry:
    parts = locate(row.verbatim("text"), row.text("pronoun"), row.integer("pronoun_offset"))
    problem = problem_from_parts(*parts, [row.text("a"), row.text("b")])
    verdicts = [read_verdict(row.text("a_coref"), "A-coref"), read_verdict(row.text("b_coref"), "B-coref")]
    if all(verdicts):
        raise RowError("A-coref and B-coref are both true; mark at most one name as right")
    label = verdicts.index(True) if True in verdicts else None
    note = _NOTE if verdicts == [False, False] else None
    return Entry(row.place, problem, label, source_id=row.key("id") or None, note=note)


LAYOUT = Layout(
    "the columns Text, Pronoun, A and B",
    {"text", "pronoun", "a", "b"}.issubset,
    _parse,
    Reading,
    reads="id|text|pronoun(_offset)?|[ab](_offset|_coref)?",
)
