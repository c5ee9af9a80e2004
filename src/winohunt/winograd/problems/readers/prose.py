"""Plain text as a collection: one problem for each pronoun that has two or more likely candidates."""

import re
from itertools import groupby, islice

from winohunt.tabular.files import UserFile
from winohunt.tabular.texts import tidy
from winohunt.winograd.problems.readers.base import Entry, FileFormat, Reading, listed
from winohunt.winograd.problems.validation import problem_from_parts
from winohunt.winograd.proposing.passages import read_pieces
from winohunt.winograd.proposing.questions import ask

_SAMPLED_LINES = 40
# A row of TSV or JSON Lines, or a CSV header.
_TABLE_LINE = re.compile(r'.*\S\t.*|\{\s*".*|\w+(?:[,;]\w+)+')


def is_prose(file: UserFile) -> bool:
    """Whether a file opens like neither DPR's blocks nor a table, which share the extension `.txt`."""
    with file.open_text() as stream:
        lines = list(islice(map(tidy, stream), _SAMPLED_LINES))
    blocks = [list(run) for is_filled, run in groupby(lines, bool) if is_filled]
    return bool(blocks) and not _TABLE_LINE.fullmatch(blocks[0][0]) and not any(map(_is_dpr_block, blocks))


def _is_dpr_block(lines: list[str]) -> bool:
    """The second line is a few words of the first, or one word above a list."""
    if len(lines) < 3 or (count := len(lines[1].split())) > 5:
        return False
    return lines[1].lower() in lines[0].lower() or (count == 1 and "," in lines[2])


def _read(file: UserFile) -> Reading:
    entries, plain = [], []
    for _, questions in ask(read_pieces(file)):
        for question in questions:
            pronoun = question.pronoun.phrase
            if len(question.candidates) < 2:
                plain.append(f"'{pronoun.text}' at offset {pronoun.start}")
                continue
            problem = problem_from_parts(question.before, pronoun.text, question.after, question.wordings)
            # Two pronouns of one passage share most of their text, but they are not twins.
            entries.append(Entry(f"offset {pronoun.start}", problem, None, problem.problem_id, str(pronoun.start)))
    warnings = listed("pronouns with fewer than two candidates are left out; `winohunt resolve` shows them", plain)
    if not entries and not warnings:
        warnings = ["it was read as plain text, and has no pronoun to resolve"]
    return Reading(entries, warnings)


FORMAT = FileFormat(".md", _read)
