"""Turns a problem and its facts into the premise and hypotheses that an NLI model reads. Imports no torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from winohunt.errors import InputError
from winohunt.winograd.problems.record import BLANK, Problem
from winohunt.winograd.problems.substitution import substitute

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase


@dataclass(frozen=True, slots=True)
class Pairs:
    """The tokens of one premise-hypothesis pair for each candidate."""

    ids: list[list[int]]
    type_ids: list[list[int]] | None
    is_truncated: bool


def encode_pairs(tokenizer: "PreTrainedTokenizerBase", problem: Problem, facts: Sequence[str], window: int) -> Pairs:
    """The premise is the facts, then the text up to the pronoun. A hypothesis is a candidate, then the rest.

    Past the window, the text furthest from the pronoun is dropped, by the same amount for every candidate.
    """
    filled = [substitute(problem, candidate) for candidate in range(len(problem.candidates))]
    known, context = " ".join(facts), _context(problem)
    rests = [each.after.rstrip() for each in filled]

    def tokenise() -> Pairs:
        hypotheses = [each.mention + rest for each, rest in zip(filled, rests, strict=True)]
        premises = [f"{known} {context}".strip()] * len(filled)
        batch = tokenizer(premises, hypotheses, split_special_tokens=True, verbose=False)
        return Pairs(batch["input_ids"], batch.get("token_type_ids"), is_truncated)

    is_truncated = False
    while (longest := max(map(len, (pairs := tokenise()).ids))) > window:
        # Drop the excess share of the characters from the longest of the three parts.
        lengths = len(known), len(context), min(map(len, rests))
        if not max(lengths):
            raise InputError(f"a candidate fills the model's window of {window} tokens; shorten it")
        excess = max(1, min(max(lengths) // 4, sum(lengths) * (longest - window) // longest))
        if lengths[2] == max(lengths):
            rests = [rest[:-excess] for rest in rests]
        elif lengths[1] == max(lengths):
            context = context[excess:]
        else:
            known = known[:-excess]
        is_truncated = True
    return pairs


def _context(problem: Problem) -> str:
    """The pronoun stays in the premise, so that the model sees its gender and number.

    When the candidates come only after the pronoun, the text before it says nothing about them, so all of it is used.
    """
    before, after = problem.text[: problem.start].lower(), problem.text[problem.end :].lower()
    heads = [candidate.lower().split()[-1] for candidate in problem.candidates]
    if not any(head in before for head in heads) and any(head in after for head in heads):
        return problem.text
    return problem.text[: problem.start if problem.pronoun == BLANK else problem.end].rstrip()
