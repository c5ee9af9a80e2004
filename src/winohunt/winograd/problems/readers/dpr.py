"""Rahman and Ng's Definite Pronoun Resolution: the makers' blocks of four lines, and Hugging Face's table."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from winohunt.tabular import Row
from winohunt.tabular.faults import RowError, parse_each
from winohunt.tabular.files import UserFile
from winohunt.tabular.labels import read_answer
from winohunt.tabular.texts import check_text, tidy, without_article
from winohunt.winograd.problems.pronouns import Parts, has_mark, locate, occurrences, split_at
from winohunt.winograd.problems.readers.base import Entry, FileFormat, Layout, Reading, list_cell, read_label
from winohunt.winograd.problems.twins import group_id
from winohunt.winograd.problems.validation import problem_from_parts

_MAX_PRONOUN_WORDS = 5
_NOTE = (
    "the first pronoun after the candidates is taken, unless one is in [brackets], "
    "where the pronoun's word occurs more than once"
)


@dataclass(frozen=True, slots=True)
class _Block:
    place: str
    lines: list[str]


def _read(file: UserFile) -> Reading:
    with file.open_text() as stream:
        return _gather(parse_each(file, _blocks(stream), _parse_block))


def _gather(entries: list[Entry]) -> Reading:
    return Reading(list(_paired(entries)))


def _blocks(lines: Iterable[str]) -> Iterator[_Block]:
    for is_filled, run in groupby(enumerate(map(tidy, lines), 1), key=lambda numbered: bool(numbered[1])):
        if is_filled:
            number, first = next(run)
            yield _Block(f"line {number}", [first, *(line for _, line in run)])


def _parse_block(block: _Block) -> Entry:
    if len(block.lines) not in (3, 4) or len(block.lines[1].split()) > _MAX_PRONOUN_WORDS:
        raise RowError(
            "this is no DPR block of four lines (text, pronoun, candidates, answer); for plain text use "
            "`winohunt resolve`, and for a table name its kind with --format (such as tsv)"
        )
    text, pronoun, options, answer = [*block.lines, ""][:4]
    entry = _entry(block.place, text, pronoun, [option.strip() for option in options.split(",")])
    return replace(entry, label=read_answer(answer, entry.problem.candidates))


def _parse_row(row: Row) -> Entry:
    text, pronoun, start = row.verbatim("sentence"), row.text("pronoun"), row.integer("start")
    entry = _entry(row.place, text, pronoun, list_cell(row, "candidates"), start)
    return replace(entry, label=read_label(row, entry.problem.candidates), source_id=row.key("id") or None)


def _entry(place: str, text: str, pronoun: str, candidates: list[str], start: int | None = None) -> Entry:
    check_text(text, "the text")
    spans = occurrences(pronoun, text)
    is_guessed = len(spans) > 1 and start is None and not has_mark(text) and not occurrences(f"[{pronoun}]", text)
    parts = _after_candidates(text, spans, candidates) if is_guessed else locate(text, pronoun, start)
    return Entry(place, problem_from_parts(*parts, candidates), None, note=_NOTE if is_guessed else None)


def _after_candidates(text: str, spans: list[tuple[int, int]], candidates: list[str]) -> Parts:
    mentioned = max((end for name in candidates for _, end in occurrences(name, text)[:1]), default=0)
    return split_at(text, *next((span for span in spans if span[0] >= mentioned), spans[0]))


def _paired(entries: list[Entry]) -> Iterator[Entry]:
    """Group neighbours that share a candidate. The twin of any other entry is found later, by its text."""
    index = 0
    while index < len(entries):
        twins = entries[index : index + 2]
        names = [set(map(without_article, entry.problem.candidates)) for entry in twins]
        if len(twins) == 2 and names[0] & names[1]:
            pair_id = group_id(entry.problem for entry in twins)
            yield from (replace(entry, group_id=pair_id) for entry in twins)
            index += 2
        else:
            yield entries[index]
            index += 1


FORMAT = FileFormat(".txt", _read)
LAYOUT = Layout(
    "the columns sentence and candidates",
    {"sentence", "candidates"}.issubset,
    _parse_row,
    _gather,
    reads="id|sentence|pronoun|start|candidates|label|answer",
)
