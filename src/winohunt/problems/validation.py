"""The checks and the normal form that every problem passes through, whatever its file's format."""

import re
import unicodedata
from collections.abc import Sequence

from winohunt.problems.record import Problem
from winohunt.tabular.faults import RowError, quoted
from winohunt.tabular.rows import trim

MAX_WORDS = 2_000
MAX_CHARACTERS = 100_000
MAX_CANDIDATES = 26

_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_OTHER_SPACES = re.compile(r"[\xa0\u2000-\u200a\u202f\u205f\u3000]")
_ARTICLE = re.compile(r"^(?:the|an?) (?=\S)", re.IGNORECASE)
# No tokeniser or Parquet file takes half a character, and a NUL comes only from a wrong encoding or a damaged file.
_NOT_TEXT = re.compile(r"[\x00\ud800-\udfff]")


def tidy(text: str) -> str:
    return trim(_normal(text))


def loosely(text: str) -> str:
    """A phrase without what differs when it is typed twice: case, spacing and the style of quotation marks."""
    return _evenly(text).casefold()


def without_article(candidate: str) -> str:
    return _ARTICLE.sub("", loosely(candidate))


def problem_from_parts(before: str, pronoun: str, after: str, candidates: Sequence[str]) -> Problem:
    """Make a problem of the text around its pronoun, or raise `RowError`."""
    before, pronoun, after = map(_normal, (before, pronoun, after))
    text = trim(before + pronoun + after)
    check_text(text, "the text")
    if not trim(pronoun):
        raise RowError("the pronoun is empty; put it in [brackets]")
    if text == pronoun:
        raise RowError("the text is only its pronoun; give the whole sentence")
    start = len(trim(before + pronoun)) - len(pronoun)
    return Problem(text, pronoun, start, _checked_candidates(candidates))


def check_text(text: str, what: str) -> None:
    if not text:
        raise RowError(f"{what} is empty; fill it in")
    if len(text) > MAX_WORDS and len(text.split(maxsplit=MAX_WORDS)) > MAX_WORDS:
        raise RowError(f"{what} is past the limit of {MAX_WORDS:,} words; shorten it")
    if len(text) > MAX_CHARACTERS:
        raise RowError(f"{what} is past the limit of {MAX_CHARACTERS:,} characters; shorten it")
    if found := _NOT_TEXT.search(text):
        raise RowError(f"{what} holds {quoted(found[0])}, which is no character; check the encoding, or retype it")


def _checked_candidates(given: Sequence[str]) -> tuple[str, ...]:
    if len(given) < 2:
        raise RowError("fewer than two candidates; give at least two")
    if len(given) > MAX_CANDIDATES:
        raise RowError(f"{len(given):,} candidates, and the limit is {MAX_CANDIDATES}; remove some")
    candidates = tuple(map(tidy, given))
    seen: dict[str, int] = {}
    for number, candidate in enumerate(candidates, 1):
        check_text(candidate, f"candidate {number}")
        # "The jug" is "the jug", but "Bill" is not "bill".
        first = seen.setdefault(_ARTICLE.sub(lambda article: article[0].lower(), _evenly(candidate)), number)
        if first != number:
            raise RowError(f"candidates {first} and {number} are both {quoted(candidate)}; make them differ")
    return candidates


def _normal(text: str) -> str:
    """One spelling for what looks the same: accents are composed, and no-break and thin spaces are spaces."""
    return text if text.isascii() else _OTHER_SPACES.sub(" ", unicodedata.normalize("NFC", text))


def _evenly(text: str) -> str:
    return " ".join((text if text.isascii() else tidy(text).translate(_STRAIGHT_QUOTES)).split())
