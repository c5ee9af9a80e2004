"""The one place where a candidate is put in the pronoun's place."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from winohunt.language.parser import parse
from winohunt.winograd.problems.pronouns import is_pronoun
from winohunt.winograd.problems.record import BLANK, Problem

ARTICLES = ("the", "a", "an")
_POSSESSIVES = frozenset({"my", "your", "his", "its", "our", "their", "mine", "yours", "hers", "ours", "theirs"})
_DETERMINERS = frozenset(
    {*ARTICLES, *_POSSESSIVES, "her", "this", "that", "these", "those", "some", "all", "both", "each", "another"}
)
_OWN_FORMS = {"i": "my", "me": "my", "you": "your", "he": "his", "him": "his", "she": "her", "her": "her", "it": "its"}
_OWN_FORMS |= {"we": "our", "us": "our", "they": "their", "them": "their"}
_ONE_PERSON = frozenset({"he", "him", "his", "she", "her", "hers"})
# 's and 'd are left alone: each has two readings, and both attach to a noun as well as to a pronoun.
_CONTRACTIONS = {"re": " are", "ve": " have", "ll": " will", "m": " am"}

_CONTRACTION = re.compile(rf" ?['’]({'|'.join(_CONTRACTIONS)})\b", re.IGNORECASE)
_MARKED_CLITIC = re.compile(r" ?['’]\w+$")
_OWN_POSSESSIVE = re.compile(r"(?: ?['’]s|(?<=s) ?['’])$")
_POSSESSIVE_FOLLOWS = re.compile(r" ?['’]s\b")
_DETACHED_CLITIC = re.compile(r" (?=['’]s?(?:\s|$)|n['’]t\b)")
_SENTENCE_START = re.compile(r"""(?:^|(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)[.!?]["'”’)]*\s)[\s"'“‘(]*$""")
_SPEECH_OPENS = re.compile(r"""(?:\s["'“‘]|[:\n]\s*)$""")
_ENDS_IN_ARTICLE = re.compile(r"\b(?:[Tt]he|an?)\s+$")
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
    if clitic := _MARKED_CLITIC.search(problem.pronoun, 1):  # [he's] is [he]'s
        problem = replace(problem, pronoun=problem.pronoun[: clitic.start()])
    before, after = problem.text[: problem.start], problem.text[problem.end :]
    mention = problem.candidates[candidate]
    if mention not in problem.text or not _DETACHED_CLITIC.search(problem.text):
        mention = _DETACHED_CLITIC.sub("", mention)
    # Before a real pronoun, "his" and "Plan A" end a phrase of their own.
    if (_ENDS_IN_ARTICLE if is_pronoun(problem.pronoun) else _ENDS_IN_DETERMINER).search(before):
        mention = _LEADING_ARTICLE.sub("", mention)
    own_form = _OWN_FORMS.get(mention.lower()) if is_possessive(problem) and mention not in ("US", "IT") else None
    mention = own_form or mention

    if _opens_sentence(before, problem.pronoun):
        mention = mention if mention[1:2].isupper() else mention[0].upper() + mention[1:]  # "iPhone" keeps its case
    elif _has_only_a_sentence_capital(mention, problem):
        mention = mention[0].lower() + mention[1:]

    if own_form:
        return Filled(before, mention, after)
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
    return pronoun in _POSSESSIVES or (
        pronoun == "her" and _tags(problem.text, problem.start, problem.end) == ("PRP$",)
    )


def _opens_sentence(before: str, pronoun: str) -> bool:
    if pronoun.islower():  # as in `"Stop!" he said` and `at 9 a.m. he left`
        return not before
    return bool(
        _SENTENCE_START.search(before) or (_SPEECH_OPENS.search(before) and pronoun.istitle() and pronoun != "I")
    )


def _is_plural_in_s(mention: str, pronoun: str) -> bool:
    if not mention.endswith("s") or mention.endswith("ss"):
        return False
    if pronoun.lower() in ("their", "theirs", "our", "ours"):
        return True
    return mention.split()[-1].islower() and _tags(mention, len(mention) - 1, len(mention)) == ("NNS",)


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
        # The tagger takes rare names for plurals and adjectives, so other signs of a name come first.
        if mention[1:] != mention[1:].lower() or (first == mention and problem.pronoun.lower() in _ONE_PERSON):
            return False
        tags = _tags(problem.text, starts[0], starts[0] + len(mention))
        return tags[0] in ("NNS", "JJ", "CD") and not {"NN", "NNS"}.isdisjoint(tags)
    return re.search(rf"(?<!\w){re.escape(first.lower())}(?!\w)", problem.text) is not None


@lru_cache(maxsize=64)
def _tags(text: str, start: int, end: int) -> tuple[str, ...]:
    return tuple(token.tag_ for token in parse([text])[0] if token.idx + len(token) > start and token.idx < end)
