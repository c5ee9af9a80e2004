"""The checks and the normal form that every problem passes through, whatever its file's format."""

import re
import unicodedata
from collections.abc import Sequence

from winohunt.problems.record import Problem


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip()


def problem_from_parts(before: str, pronoun: str, after: str, candidates: Sequence[str]) -> Problem:
    before = unicodedata.normalize("NFC", before).lstrip()
    after = unicodedata.normalize("NFC", after).rstrip()
    return Problem(before + pronoun + after, pronoun, len(before), tuple(map(tidy, candidates)))


def occurrences(word: str, text: str) -> list[re.Match[str]]:
    return list(re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.IGNORECASE))
