"""The columns of Hugging Face's `winograd_wsc`: a character offset, and a label counted from 0."""

from winohunt.tabular import Row
from winohunt.tabular.labels import read_answer
from winohunt.winograd.problems.pronouns import locate
from winohunt.winograd.problems.readers.base import Entry, Layout, Reading, list_cell
from winohunt.winograd.problems.validation import problem_from_parts


def _parse(row: Row) -> Entry:
    parts = locate(row.verbatim("text"), row.text("pronoun"), row.integer("pronoun_loc"))
    if "quote_loc" in row.cells and parts.after.startswith((" .", " ,")):
        # That copy joins the XML's fields with spaces. Removing this one gives its problems the XML's ids.
        parts = parts._replace(after=parts.after[1:])
    problem = problem_from_parts(*parts, list_cell(row, "options"))
    label = read_answer(row.text("label"), problem.candidates, first=0, column="label")
    if label is None:
        label = read_answer(row.text("answer"), problem.candidates)
    return Entry(row.place, problem, label, source_id=row.key("id") or None)


LAYOUT = Layout(
    "the columns text and options",
    {"text", "options"}.issubset,
    _parse,
    Reading,
    reads="id|text|(pronoun|quote)(_loc)?|options|label|answer",
)
