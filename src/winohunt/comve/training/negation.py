"""Negates the statements of subtask A by rule, so that a model learns what "not" does to a statement."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from winohunt.comve.reading import Example
from winohunt.language.parser import parse_lazily

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

# With a second clause, or a word of frequency or quantity, a rule cannot tell what the negation means.
_CLAUSES = {"advcl", "ccomp", "csubj", "mark", "neg", "parataxis", "relcl", "expl"}
_SCOPE_WORDS = {"no", "nothing", "nobody", "none", "never", "only", "all", "every", "always", "some", "sometimes"}
_SCOPE_WORDS |= {"many", "most", "often", "usually", "too", "so", "but", "must", "may", "might", "?"}
_DO = {"VBD": "did", "VBZ": "does", "VBP": "do"}
_CONTRACTED = {"can": "can't", "will": "won't", "am": "am not", "shall": "shall not"}
_GENERAL_PRONOUNS = {"you", "we", "it", "one"}


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    is_against: bool


def negated_statements(examples: Sequence[Example], seed: int) -> list[list[Statement]]:
    """For each pair, the negations that the rules can label: none, one or two.

    To deny nonsense makes sense. So does denying an event ("He did not eat soup"), but not a general truth
    ("Flowers do not need water").
    """
    chance = random.Random(seed)
    parsed = parse_lazily([text for example in examples for text in example.problem.candidates])
    return [list(_negate_pair([next(parsed), next(parsed)], each.label, chance.random() < 0.5)) for each in examples]


def _negate_pair(pair: Sequence["Doc"], label: int | None, is_contracted: bool) -> Iterator[Statement]:
    if pair[0].text == pair[1].text:
        return
    for place, statement in enumerate(pair):
        if (parts := _subject_and_verb(statement)) is None:
            continue
        subject, verb = parts
        if place == label or verb.tag_ == "VBD":
            yield Statement(_negated(verb, is_contracted), is_against=False)
        elif _is_general(subject):
            yield Statement(_negated(verb, is_contracted), is_against=True)
        elif _is_person(subject) and verb.tag_ != "MD":
            yield Statement(_negated(verb, is_contracted), is_against=False)


def _subject_and_verb(statement: "Doc") -> "tuple[Token, Token] | None":
    """The subject and the finite verb of a statement that is one affirmative clause."""
    roots = [token for token in statement if token.dep_ == "ROOT"]
    if len(roots) != 1 or any(token.dep_ in _CLAUSES or token.lower_ in _SCOPE_WORDS for token in statement):
        return None
    children = list(roots[0].children)
    subject = next((token for token in children if token.dep_ in ("nsubj", "nsubjpass")), None)
    verb = next((token for token in children if token.dep_ in ("aux", "auxpass")), roots[0])
    is_finite = (verb.tag_ in _DO or verb.tag_ == "MD") and verb.is_alpha
    if subject is None or subject.i > verb.i or not is_finite or any(token.dep_ == "conj" for token in children):
        return None
    return subject, verb


def _is_general(subject: "Token") -> bool:
    """Whether the subject names a kind, as "a watch" and "flowers" do, and "my watch" does not."""
    determiners = {token.lower_ for token in subject.children if token.dep_ in ("det", "poss")}
    return subject.pos_ == "NOUN" and determiners <= {"a", "an"}


def _is_person(subject: "Token") -> bool:
    return subject.tag_ == "PRP" and subject.lower_ not in _GENERAL_PRONOUNS


def _negated(verb: "Token", is_contracted: bool) -> str:
    takes_not = verb.dep_ != "ROOT" or verb.lemma_ == "be"
    auxiliary, rest = (verb.lower_, "") if takes_not else (_DO.get(verb.tag_, "do"), f" {verb.lemma_}")
    whole = "cannot" if auxiliary == "can" else f"{auxiliary} not"
    negative = _CONTRACTED.get(auxiliary, f"{auxiliary}n't") if is_contracted else whole
    text = verb.doc.text
    return f"{text[: verb.idx]}{negative}{rest}{text[verb.idx + len(verb) :]}"
