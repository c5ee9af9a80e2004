"""Keeps the problems themselves out of the knowledge: a text that quotes one may give away its answer."""

from collections.abc import Mapping
from dataclasses import dataclass

from winohunt.hunting.snippet import sentences
from winohunt.language.overlap import OverlapIndex, distinct_words
from winohunt.words import WORD

# A snippet is too short to hold 80% of a long problem, so a quoted sentence or run of words counts too. Shorter
# sentences and runs than these occur in texts that owe nothing to the problem.
SENTENCE_WORDS = 7
RUN_WORDS = 10


@dataclass(frozen=True, slots=True)
class Quotation:
    problem_id: str
    reason: str


class Screen:
    def __init__(self, texts: Mapping[str, str]) -> None:
        """`texts` gives each problem's text by its id."""
        self._ids = sorted(texts)
        self._whole = OverlapIndex(texts[each] for each in self._ids)
        self._sentences = [
            (each, sentence)
            for each in self._ids
            for sentence in sentences(texts[each])
            if len(distinct_words(sentence)) >= SENTENCE_WORDS and sentence != texts[each]
        ]
        self._parts = OverlapIndex(sentence for _, sentence in self._sentences)
        self._runs = {run: each for each in reversed(self._ids) for run in _runs(texts[each])}

    def quotation_in(self, text: str) -> Quotation | None:
        if held := self._whole.held_by(text):
            return Quotation(self._ids[held[0]], "holds 80% of a problem's words")
        if held := self._parts.held_by(text):
            return Quotation(self._sentences[held[0]][0], "holds 80% of the words of a problem's sentence")
        if quoted := [self._runs[run] for run in _runs(text) if run in self._runs]:
            return Quotation(min(quoted), f"repeats {RUN_WORDS} words of a problem in a row")
        return None


def restatement_in(text: str, problem_id: str, problem: str) -> Quotation | None:
    """The milder screen for a fact: it fails only if it restates its own problem, or just repeats a sentence of it."""
    if OverlapIndex([problem]).held_by(text):
        return Quotation(problem_id, "holds 80% of a problem's words")
    return Quotation(problem_id, "is a part of the problem") if text in " ".join(problem.split()) else None


def _runs(text: str) -> list[int]:
    words = WORD.findall(text.lower())
    return [hash(tuple(words[start : start + RUN_WORDS])) for start in range(len(words) - RUN_WORDS + 1)]
