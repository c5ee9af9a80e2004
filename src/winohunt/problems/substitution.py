"""The one place where a candidate is put in the pronoun's place."""

import re
from dataclasses import dataclass
from functools import lru_cache

from winohunt.language.parser import parse
from winohunt.problems.record import BLANK, Problem

ARTICLES = ("the", "a", "an")
_POSSESSIVES = frozenset({"my", "your", "his", "its", "our", "their", "mine", "yours", "hers", "ours", "theirs"})
_DETERMINERS = frozenset(
    {*ARTICLES, *_POSSESSIVES, "her", "this", "that", "these", "those", "some", "all", "both", "each", "another"}
)
# 's and 'd are left alone: each has two readings, and both attach to a noun as well as to a pronoun.
_CONTRACTIONS = {"re": " are", "ve": " have", "ll": " will", "m": " am"}

_CONTRACTION = re.compile(rf" ?['’]({'|'.join(_CONTRACTIONS)})\b", re.IGNORECASE)
_OWN_POSSESSIVE = re.compile(r"(?: ?['’]s|(?<=s) ?['’])$")
_POSSESSIVE_FOLLOWS = re.compile(r" ?['’]s\b")
_DETACHED_CLITIC = re.compile(r" (?=['’]s?(?:\s|$)|n['’]t\b)")
_SENTENCE_START = re.compile(r"""(?:^|(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)[.!?]["'”’)]*\s)[\s"'“‘(]*$""")
_QUOTE_OPENS = re.compile(r"""(?:^|\s)["'“‘]$""")
_ENDS_IN_DETERMINER = re.compile(r"\b(?:the|an?|my|your|his|its|our|their)\s+$", re.IGNORECASE)
_LEADING_ARTICLE = re.compile(rf"^(?:{'|'.join(ARTICLES)})\s+(?=\S)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Filled:
    """A problem's text with a candidate in it. A possessive ending belongs to `after`."""

    before: str
    mention: str
    after: str

    @property
    def text(self) -> str:
        return self.before + self.mention + self.after

    def without_article(self) -> "Filled":
        """The same text, with the mention's article counted as context."""
        article = match[0] if (match := _LEADING_ARTICLE.match(self.mention)) else ""
        return Filled(self.before + article, self.mention[len(article) :], self.after)


def substitute(problem: Problem, candidate: int) -> Filled:
    """Put a candidate in the pronoun's place, changing nothing but that place and a contraction attached to it."""
    before, after = problem.text[: problem.start], problem.text[problem.end :]
    mention = problem.candidates[candidate]
    if mention not in problem.text or not _DETACHED_CLITIC.search(problem.text):
        mention = _DETACHED_CLITIC.sub("", mention)
    if _ENDS_IN_DETERMINER.search(before):
        mention = _LEADING_ARTICLE.sub("", mention)

    if _SENTENCE_START.search(before) or (_QUOTE_OPENS.search(before) and problem.pronoun.istitle()):
        mention = mention if mention[1:2].isupper() else mention[0].upper() + mention[1:]  # "iPhone" keeps its case
    elif _has_only_a_sentence_capital(mention, problem):
        mention = mention[0].lower() + mention[1:]

    if is_possessive(problem):
        mention = _OWN_POSSESSIVE.sub("", mention) or mention
        after = ("'" if _is_plural_in_s(mention, problem.pronoun) else "'s") + after
    elif contraction := _CONTRACTION.match(after):
        after = _CONTRACTIONS[contraction[1].lower()] + after[contraction.end() :]
    elif _POSSESSIVE_FOLLOWS.match(after):
        mention = _OWN_POSSESSIVE.sub("", mention) or mention
    return Filled(before, mention, after)


def is_possessive(problem: Problem) -> bool:
    pronoun = problem.pronoun.lower()
    return pronoun in _POSSESSIVES or (pronoun == "her" and _tag_at(problem.text, problem.start) == "PRP$")


def _is_plural_in_s(mention: str, pronoun: str) -> bool:
    return mention.endswith("s") and pronoun.lower() in ("their", "theirs", "our", "ours")


def _has_only_a_sentence_capital(mention: str, problem: Problem) -> bool:
    """Whether the mention's capital comes from opening a sentence or an answer list, and not from being a name."""
    first = mention.split()[0]
    if not first.istitle() or first == "I":
        return False
    starts = [match.start() for match in re.finditer(rf"(?<!\w){re.escape(mention)}(?!\w)", problem.text)]
    if any(not _SENTENCE_START.search(problem.text[:start]) for start in starts):
        return False
    if first.lower() in _DETERMINERS and first != mention:
        return True
    if problem.pronoun == BLANK:  # options for a blank were written to fit it
        return False
    if starts:
        return _tag_at(problem.text, starts[0]) in ("NNS", "JJ", "CD")
    return re.search(rf"(?<!\w){re.escape(first.lower())}(?!\w)", problem.text) is not None


@lru_cache(maxsize=64)
def _tag_at(text: str, offset: int) -> str:
    return next(token.tag_ for token in parse([text])[0] if token.idx + len(token) > offset)
