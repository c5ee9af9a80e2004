"""Reads a phrase's offsets and grammatical role off the parse."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import TYPE_CHECKING

from winohunt.winograd.proposing.passages import Passage
from winohunt.winograd.proposing.records import Phrase, Role, Sentence

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

SUBJECTS = ("nsubj", "nsubjpass", "csubj")
_ROLES: dict[str, Role] = {"dobj": "object", "dative": "object", "poss": "possessor"}
_ROLES |= {"pobj": "oblique", "attr": "predicate", "oprd": "predicate"}
# Control codes, a byte-order mark and halves of characters separate words, as spaces do.
_WORD = re.compile(r"[^\s\x00-\x1f\ufeff\ud800-\udfff]+")


class Spacing:
    """A passage with single spaces, which the parser needs, and the way back to the offsets of the original."""

    def __init__(self, passage: Passage) -> None:
        words = list(_WORD.finditer(passage.text))
        self.passage = passage
        self.text = " ".join(word[0] for word in words)
        self._originals = [passage.start + word.start() for word in words]
        self._starts = list(accumulate((len(word[0]) + 1 for word in words), initial=0))

    def original(self, offset: int) -> int:
        word = bisect_right(self._starts, offset) - 1
        return self._originals[word] + offset - self._starts[word]


class ParsedSentence:
    """A sentence of a parsed passage. `tokens_before` is the number of tokens in all earlier passages."""

    def __init__(self, span: "Span", number: int, paragraph: int, spacing: Spacing, tokens_before: int) -> None:
        self.span, self.sentence = span, Sentence(number, paragraph, span.text)
        self._spacing, self._tokens_before = spacing, tokens_before

    def start_of(self, token: "Token") -> int:
        return self._spacing.original(token.idx)

    def phrase(self, words: "Span", head: "Token") -> Phrase:
        at = words.start_char - self.span.start_char
        before = self.sentence.text[:at]
        bearer = _role_bearer(head)
        governor = bearer.head.head if bearer.dep_ == "pobj" else bearer.head
        return Phrase(
            sentence=self.sentence,
            start=self.start_of(words[0]),
            at=at,
            until=words.end_char - self.span.start_char,
            role=_role(bearer),
            position=self._tokens_before + head.i,
            governor=self._tokens_before + governor.i,
            ancestors=tuple(self._tokens_before + token.i for token in head.ancestors),
            is_bracketed=before.count("(") > before.count(")"),
            is_quoted=(before.count('"') + sum(map(before.count, ("“", "”", "``", "''")))) % 2 == 1,
        )


def child(token: "Token", *relations: str) -> "Token | None":
    return next((each for each in token.children if each.dep_ in relations), None)


def _role_bearer(token: "Token") -> "Token":
    """In "her brother, Fred, and Ann left", both names take their role from "brother"."""
    while token.dep_ in ("appos", "conj") and token.head.pos_ in ("NOUN", "PROPN", "PRON"):
        token = token.head
    return token


def _role(token: "Token") -> Role:
    if token.dep_ in SUBJECTS:
        return "main_subject" if token.head.dep_ in ("ROOT", "conj") else "subject"
    if token.dep_ == "pobj" and token.head.dep_ == "agent":
        return "agent"
    return _ROLES.get(token.dep_, "other")
