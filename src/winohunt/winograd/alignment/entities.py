"""Coreference within one text, by agreement in person, number and gender."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from winohunt.language.wordnet import noun_kind

if TYPE_CHECKING:
    from spacy.tokens import Token

_PRONOUNS = {
    word: description
    for words, description in {
        "i me my mine myself": "speaker singular person",
        "we us our ours ourselves": "speaker plural person",
        "you your yours yourself yourselves": "hearer any person",
        "he him his himself": "pronoun singular male",
        "she her hers herself": "pronoun singular female",
        "it its itself": "pronoun singular thing",
        "they them their theirs themselves": "pronoun plural unknown",
    }.items()
    for word in words.split()
}
_FITS = {
    "male": {"male", "person", "animal", "unknown"},
    "female": {"female", "person", "animal", "unknown"},
    "thing": {"thing", "animal", "group", "unknown"},
}


def describe(token: "Token") -> str | None:
    """An entity's kind, number and gender, or None if the word names no entity."""
    if token.lower_ in _PRONOUNS:
        return _PRONOUNS[token.lower_]
    if token.pos_ not in ("NOUN", "PROPN", "PRON", "NUM", "X"):
        return None
    number = "plural" if token.tag_ in ("NNS", "NNPS") else "singular"
    if token.pos_ == "PROPN":
        return f"name {number} unknown"
    if token.pos_ == "PRON":
        return f"noun {number} {'person' if token.lower_.endswith(('one', 'body')) else 'thing'}"
    return f"noun {number} {noun_kind(token.lemma_.lower())}"


@dataclass(frozen=True, slots=True)
class Entity:
    """A mention of an entity. `predicates` holds the offsets of the verbs that it is an argument of."""

    start: int
    head: str
    kind: str
    number: str
    gender: str
    predicates: frozenset[int]


def same_entity(one: Entity, other: Entity, entities: Sequence[Entity]) -> float:
    """How likely two mentions are to corefer: 1 if they must, 0 if they cannot, and otherwise a fraction."""
    first, second = sorted((one, other), key=lambda entity: entity.start)
    if first.start == second.start:
        return 1.0
    if first.kind in ("speaker", "hearer") or second.kind in ("speaker", "hearer"):
        return float((first.kind, first.number) == (second.kind, second.number))
    if "pronoun" not in (first.kind, second.kind):
        return float(first.head == second.head)
    if second.kind != "pronoun":
        # A noun after a pronoun is usually a new entity, though not in "Because he was tired, Tom left".
        return 0.5 if _may_stand_for(first, second) else 0.0
    if not _may_stand_for(second, first):
        return 0.0
    if first.kind == "pronoun":
        return 1.0
    # Each earlier entity that agrees with the pronoun is an equally likely antecedent.
    rivals = {each.head for each in entities if each.start < second.start and _may_stand_for(second, each)}
    if any(each.kind == "pronoun" and each.start > first.start and each.head in rivals for each in entities):
        rivals -= {each.head for each in entities if each.kind == "pronoun" and each.start > first.start}
    return 1 / len(rivals | {first.head})


def _may_stand_for(pronoun: Entity, entity: Entity) -> bool:
    if entity.kind in ("speaker", "hearer"):
        return False
    if pronoun.predicates & entity.predicates and not pronoun.head.endswith(("self", "selves")):
        return False  # in "Tom hit him", he is not Tom
    if entity.kind == "pronoun":
        return (pronoun.number, pronoun.gender) == (entity.number, entity.gender)
    if pronoun.number == "plural":
        return entity.number == "plural" or entity.gender == "group" or entity.kind == "name"
    if entity.kind == "name" and pronoun.gender == "thing":
        return False
    return entity.number == "singular" and entity.gender in _FITS[pronoun.gender]
