"""Rahman and Ng's Definite Pronoun Resolution files: blocks of text, pronoun, candidates and answer."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from winohunt.tabular.faults import RowError, parse_each
from winohunt.tabular.files import UserFile
from winohunt.tabular.labels import read_answer
from winohunt.tabular.texts import check_text, tidy, without_article
from winohunt.winograd.problems.pronouns import Parts, locate, occurrences, split_at
from winohunt.winograd.problems.readers.base import Entry, FileFormat, Reading
from winohunt.winograd.problems.twins import group_id
from winohunt.winograd.problems.validation import problem_from_parts


@dataclass(frozen=True, slots=True)
class _Block:
    place: str
    lines: list[str]


def _read(file: UserFile) -> Reading:
    with file.open_text() as stream:
        parsed = parse_each(file, _blocks(stream), _parse)
    guessed = [entry.place for entry, is_guessed in parsed if is_guessed]
    warning = (
        f"blocks in which the pronoun's word occurs more than once ({len(guessed):,}, from {''.join(guessed[:1])}): "
        "the first one after the candidates is taken, unless one is in [brackets]"
    )
    return Reading(list(_paired([entry for entry, _ in parsed])), [warning] if guessed else [])


def _blocks(lines: Iterable[str]) -> Iterator[_Block]:
    for is_filled, run in groupby(enumerate(map(tidy, lines), 1), key=lambda numbered: bool(numbered[1])):
        if is_filled:
            number, first = next(run)
            yield _Block(f"line {number}", [first, *(line for _, line in run)])


def _parse(block: _Block) -> tuple[Entry, bool]:
    if len(block.lines) not in (3, 4):
        raise RowError(
            "this is no DPR block; give four lines (text, pronoun, candidates, answer) and an empty one, "
            "or name the file's kind with --format (such as tsv)"
        )
    text, pronoun, options, answer = [*block.lines, ""][:4]
    check_text(text, "the text")
    candidates = [option.strip() for option in options.split(",")]
    spans = occurrences(pronoun, text)
    is_guessed = len(spans) > 1 and not occurrences(f"[{pronoun}]", text)
    parts = _after_candidates(text, spans, candidates) if is_guessed else locate(text, pronoun)
    problem = problem_from_parts(*parts, candidates)
    return Entry(block.place, problem, read_answer(answer, problem.candidates)), is_guessed


def _after_candidates(text: str, spans: list[tuple[int, int]], candidates: list[str]) -> Parts:
    mentioned = max((end for name in candidates for _, end in occurrences(name, text)[:1]), default=0)
    return split_at(text, *next((span for span in spans if span[0] >= mentioned), spans[0]))


def _paired(entries: list[Entry]) -> Iterator[Entry]:
    """Twins are neighbours. A block whose neighbour is about something else has its twin sought by its text."""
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
