"""`aligned_with`: an entity of the problem and one of a text hold the same role of like predicates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from winohunt.language.wordnet import antonyms, synonyms
from winohunt.winograd.alignment.mentions import Mentions
from winohunt.winograd.alignment.roles import Role

Relation = Literal["same", "synonym", "antonym"]


@dataclass(frozen=True, slots=True)
class Aligned:
    """`own` is the problem's role and `other` the text's. `candidate` is None for the pronoun."""

    candidate: int | None
    own: Role
    other: Role
    relation: Relation


@dataclass(frozen=True)
class AlignedText:
    """A text's roles, and how they align with the mentions of one problem."""

    mentions: Mentions
    roles: Sequence[Role]
    alignments: Sequence[Aligned]


def align(mentions: Mentions, text_roles: Sequence[Role]) -> list[Aligned]:
    """Nothing, unless the pronoun aligns."""
    if not (of_pronoun := list(_matches(None, mentions.pronoun, text_roles))):
        return []
    return of_pronoun + [
        each for candidate, roles in enumerate(mentions.candidates) for each in _matches(candidate, roles, text_roles)
    ]


def _matches(candidate: int | None, roles: Sequence[Role], text_roles: Sequence[Role]) -> Iterator[Aligned]:
    for own in roles:
        for other in text_roles:
            if own.role == other.role and other.entity and (relation := _relation(own, other)):
                yield Aligned(candidate, own, other, relation)


def _relation(own: Role, other: Role) -> Relation | None:
    if own.word_class != other.word_class:
        return None
    # "Fit" and "fit in" are one predicate, but "give up" and "give in" are two.
    if own.predicate == other.predicate or own.predicate.split()[0] == other.predicate:
        return "same"
    if own.predicate == other.predicate.split()[0]:
        return "same"
    if other.predicate in synonyms(own.predicate, own.word_class):
        return "synonym"
    return "antonym" if other.predicate in antonyms(own.predicate, own.word_class) else None
