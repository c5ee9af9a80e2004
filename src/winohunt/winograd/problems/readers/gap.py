"""GAP (Webster et al., 2018): a passage, a pronoun with its offset, and two names, each marked right or wrong."""

from winohunt.tabular import Row, RowError
from winohunt.tabular.labels import read_verdict
from winohunt.winograd.problems.pronouns import locate
from winohunt.winograd.problems.readers.base import Entry, Layout, Reading
from winohunt.winograd.problems.validation import problem_from_parts


def _parse(row: Row) -> tuple[Entry, bool]:
    """The row's problem, and whether both of its names are marked wrong."""
    parts = locate(row.verbatim("text"), row.text("pronoun"), row.integer("pronoun_offset"))
    problem = problem_from_parts(*parts, [row.text("a"), row.text("b")])
    verdicts = [read_verdict(row.text("a_coref"), "A-coref"), read_verdict(row.text("b_coref"), "B-coref")]
    if all(verdicts):
        raise RowError("A-coref and B-coref are both true; mark at most one name as right")
    label = verdicts.index(True) if True in verdicts else None
    return Entry(row.place, problem, label, source_id=row.key("id") or None), verdicts == [False, False]


def _gather(parsed: list[tuple[Entry, bool]]) -> Reading:
    count = sum(is_neither for _, is_neither in parsed)
    warning = f"rows in which neither name is right ({count:,}) are kept unlabelled, and do not count towards accuracy"
    return Reading([entry for entry, _ in parsed], [warning] if count else [])


LAYOUT = Layout(
    "the columns Text, Pronoun, A and B",
    {"text", "pronoun", "a", "b"}.issubset,
    _parse,
    _gather,
    reads="id|text|pronoun(_offset)?|[ab](_offset|_coref)?",
)
