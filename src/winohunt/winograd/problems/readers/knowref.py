"""KnowRef (Emami et al., 2019). The answer is `correct_candidate`, because its index column is often wrong."""

from winohunt.tabular import Row, RowError
from winohunt.tabular.faults import quoted
from winohunt.tabular.labels import candidate_named
from winohunt.winograd.problems.pronouns import locate
from winohunt.winograd.problems.readers.base import Entry, Layout, gather_usable, or_left_out
from winohunt.winograd.problems.validation import problem_from_parts


def _parse(row: Row) -> Entry:
    # Each name is a list of its words.
    first, second, right = (" ".join(row.texts(name)) for name in ("candidate_0", "candidate_1", "correct_candidate"))
    problem = problem_from_parts(*locate(row.verbatim("sentence_with_pronoun")), [first, second])
    label = candidate_named(right, problem.candidates) if right else None
    if right and label is None:
        raise RowError(f"correct_candidate {quoted(right)} is neither candidate")
    return Entry(row.place, problem, label, source_id=row.key("id") or None)


LAYOUT = Layout(
    "the columns sentence_with_pronoun, candidate0 and candidate1",
    {"sentence_with_pronoun", "candidate_0", "candidate_1"}.issubset,
    or_left_out(_parse),
    gather_usable,
    reads="id|sentence_with_pronoun|original_sentence|candidate_[01]|correct_candidate(_idx)?",
)
