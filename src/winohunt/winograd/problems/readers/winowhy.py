"""WinoWhy (Zhang et al., 2020): the fields of the WSC's XML, as JSON. Its lists of reasons are not read."""

from winohunt.tabular import Row
from winohunt.tabular.labels import read_answer
from winohunt.winograd.problems.readers.base import Entry, Layout, Reading, list_cell
from winohunt.winograd.problems.readers.wsc_xml import problem_from_fields


def _parse(row: Row) -> Entry:
    before, pronoun, after = map(row.text, ("text_txt_1", "text_pron", "text_txt_2"))
    problem = problem_from_fields(before, pronoun, after, list_cell(row, "answers"))
    answer = row.text("correctanswer") or row.text("correct_answer")
    return Entry(row.place, problem, read_answer(answer, problem.candidates), source_id=row.key("id") or None)


LAYOUT = Layout(
    "the columns text (with txt1, pron and txt2) and answers",
    {"text_pron", "answers"}.issubset,
    _parse,
    Reading,
    reads="id|text_(txt_[12]|pron)|answers|correct_?answer|reasons",
)
