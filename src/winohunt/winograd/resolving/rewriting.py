"""Writes each resolved pronoun's antecedent in its place."""

import re
from collections.abc import Sequence

from winohunt.winograd.problems.record import Problem
from winohunt.winograd.problems.substitution import substitute
from winohunt.winograd.proposing.passages import Passage
from winohunt.winograd.resolving.resolution import Decision

_CLITIC = re.compile(r"['’]\w+")


def rewrite(passage: Passage, decisions: Sequence[Decision]) -> str:
    """The passage with nothing changed but resolved pronouns, and a contraction such as "'ll" after one."""
    parts, done = [], 0
    for decision in decisions:
        start, end = decision.resolution.start - passage.start, decision.resolution.end - passage.start
        clitic = match[0] if (match := _CLITIC.match(passage.text, end)) else ""
        if start >= done and (replacement := _replacement(decision, clitic)) is not None:
            parts += [passage.text[done:start], replacement]
            done = end + len(clitic)
    return "".join([*parts, passage.text[done:]])


def _replacement(decision: Decision, clitic: str) -> str | None:
    if decision.answer is None or not decision.resolution.is_resolved:
        return None
    pronoun, mention = decision.question.pronoun, decision.question.candidates[decision.answer].mention
    # "Ann hurt Ann", "everyone loves everyone's mother" and "the firm are hiring" would all be wrong.
    if pronoun.case == "reflexive" or mention.is_quantified or (pronoun.has_plural_verb and not mention.is_plural):
        return None
    phrase = pronoun.phrase
    # The word before the pronoun is left out, since "the" there would cost the antecedent its article.
    before = "" if phrase.text[0].isupper() else ", "
    rest = phrase.sentence.text[phrase.until + len(clitic) :]
    word = phrase.text
    if word.lower() == "her":  # the parse of the whole sentence has already told its two uses apart
        word = word[0] + ("is" if pronoun.case == "possessive" else "im")
    filled = substitute(Problem(before + word + clitic + rest, word, len(before), (mention.wording,)), 0)
    return filled.mention + filled.after.removesuffix(rest)
