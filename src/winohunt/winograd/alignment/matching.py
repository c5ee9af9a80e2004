"""The paper's `aligned_with`: a problem's entity and a text's entity fill the same role of related predicates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from winohunt.language.wordnet import antonyms, is_idiom, synonyms
from winohunt.winograd.alignment.mentions import Mentions
from winohunt.winograd.alignment.roles import Role

Relation = Literal["same", "synonym", "antonym"]


@dataclass(frozen=True, slots=True)
class Aligned:
    """A role in the problem, matched with the role `other` in a text. `candidate` is None for the pronoun."""

    candidate: int | None
    problem_role: Role
    other: Role
    relation: Relation


@dataclass(frozen=True)
class AlignedText:
    """A text's roles, and how they align with the mentions of one problem."""

    mentions: Mentions
    roles: Sequence[Role]
    alignments: Sequence[Aligned]


def align(mentions: Mentions, text_roles: Sequence[Role]) -> list[Aligned]:
    """Align the pronoun's and the candidates' roles with a text's. The result is empty if the pronoun has no match."""
    if not (of_pronoun := list(_matches(None, mentions.pronoun, mentions.roles, text_roles))):
        return []
    return of_pronoun + [
        each
        for candidate, roles in enumerate(mentions.candidates)
        for each in _matches(candidate, roles, mentions.roles, text_roles)
    ]


def _matches(
    candidate: int | None, held: Sequence[Role], problem_roles: Sequence[Role], text_roles: Sequence[Role]
) -> Iterator[Aligned]:
    for role in held:
        for other in text_roles:
            if role.role == other.role and role.word_class == other.word_class and other.entity:
                is_same = _is_variant(role, other, text_roles) or _is_variant(other, role, problem_roles)
                if relation := "same" if is_same else _relation(role, other):
                    yield Aligned(candidate, role, other, relation)


def _is_variant(phrasal: Role, plain: Role, plain_roles: Sequence[Role]) -> bool:
    """Whether a phrasal verb means what its bare verb does: "wake up" and "wake", but not "give up" and "give".

    A particle that the other text has as a preposition is literal, as in "fit in" and "fit into the case".
    """
    verb, _, particle = phrasal.predicate.partition(" ")
    if not particle or verb != plain.predicate:
        return False
    prepositions = (each.role for each in plain_roles if each.predicate_start == plain.predicate_start)
    return any(each in (particle, f"{particle}to") for each in prepositions) or not is_idiom(phrasal.predicate)


def _relation(role: Role, other: Role) -> Relation | None:
    if role.predicate == other.predicate:
        return "same"
    if other.predicate in synonyms(role.predicate, role.word_class):
        return "synonym"
    return "antonym" if other.predicate in antonyms(role.predicate, role.word_class) else None
