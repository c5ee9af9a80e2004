"""Phrases a role as a question, in the manner of QA-SRL."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from winohunt.language.wordnet import WordClass

if TYPE_CHECKING:
    from spacy.tokens import Token


def question(
    predicate: "Token", word_class: WordClass, role: str, entity: str | None, roles: Collection[str], is_negated: bool
) -> str:
    """The question that the role answers. `roles` names all of the predicate's roles in this text."""
    is_person = entity is not None and (entity.startswith("name") or entity.endswith(("male", "person")))
    who, negation = "Who" if is_person else "What", "not " * is_negated
    if word_class != "verb":
        word = predicate.lower_
        if word_class == "noun" and predicate.tag_ == "NN":
            word = f"{'an' if word[0] in 'aeiou' else 'a'} {word}"
        asked = {"agent": f"{who} is {negation}{word}?", "owner": f"{who} {'lacks' if is_negated else 'has'} {word}?"}
        return asked.get(role, f"{who} is something {negation}{word} {role}?")
    particle = "".join(f" {child.lower_}" for child in predicate.children if child.dep_ == "prt")
    base, patient = predicate.lemma_.lower() + particle, " something" * ("patient" in roles)
    if role == "agent":
        if predicate.tag_ in ("VBD", "VBZ") and not is_negated:
            return f"{who} {predicate.lower_}{particle}{patient}?"
        return f"{who} {'did not' if is_negated else 'might'} {base}{patient}?"
    ending = {"patient": "", "complement": "", "recipient": f"{patient} to", "circumstance": patient}
    opening = "How, when or why" if role == "circumstance" else who
    return f"{opening} did someone {negation}{base}{ending.get(role, f'{patient} {role}')}?"
