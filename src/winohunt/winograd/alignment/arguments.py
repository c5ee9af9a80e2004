"""Finds a predicate's arguments in a dependency parse, including implicit ones such as a controlled subject."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from winohunt.language.wordnet import WordClass

if TYPE_CHECKING:
    from spacy.tokens import Token

# A role's name, the word that heads its whole phrase, and the word that names its entity.
Argument = tuple[str, "Token", "Token"]

_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
_RELATIVES = frozenset({"who", "whom", "which", "that"})
_OWNING = frozenset({"have", "own", "possess"})
# Adverbs that join or hedge clauses, and answer no question about the verb.
_EMPTY_ADVERBS = frozenset(
    {"also", "however", "not", "never", "only", "even", "just", "so", "thus", "therefore", "still", "when", "where"}
    | {"how", "why", "as", "too", "instead", "meanwhile", "nevertheless", "yet", "then"}
)


def arguments(token: "Token", word_class: WordClass) -> Iterator[Argument]:
    if word_class == "verb":
        yield from _of_verb(token)
        return
    copula = copula_of(token)
    holder = _holder(token, copula)
    if holder is not None:
        yield "agent", holder, holder
        yield from _prepositional(token)
        if copula is not None:
            yield from _prepositional(copula)
    if word_class == "noun":
        owners = _children(token, "poss")
        if token.dep_ == "dobj" and token.head.lemma_ in _OWNING and (subject := _subject(token.head)) is not None:
            owners.append(subject)
        yield from (("owner", owner, owner) for owner in owners)


def copula_of(token: "Token") -> "Token | None":
    """The verb that links an adjective or noun to its subject, as in "is heavy" or "became a doctor"."""
    while token.dep_ == "conj" and token.pos_ not in ("VERB", "AUX"):
        token = token.head
    return token.head if token.dep_ in ("acomp", "attr", "oprd") else None


def with_conjuncts(token: "Token") -> list["Token"]:
    """The word, those that are coordinated with it, and other names for them, as in "Ada, the cook"."""
    listed = [token, *(other for other in token.conjuncts if other.i > token.i)]
    return listed + [other for each in listed for other in _children(each, "appos")]


def _holder(token: "Token", copula: "Token | None") -> "Token | None":
    if token.dep_ == "amod":
        return token.head
    if token.dep_ == "appos":
        return token.head
    if subjects := _children(token, "nsubj"):  # "made him angry"
        return subjects[0]
    if copula is None:
        return None
    objects = _children(copula, "dobj") if token.dep_ == "oprd" else []
    return objects[0] if objects else _subject(copula)


def _of_verb(verb: "Token") -> Iterator[Argument]:
    subject, is_passive = _subject(verb), _is_passive(verb)
    objects = [_antecedent(word, verb) for word in _children(verb, "dobj", "pobj")]
    if subject is not None:
        yield ("agent" if not is_passive else "recipient" if objects else "patient"), subject, subject
    if not objects and verb.dep_ == "relcl" and subject != verb.head and not is_passive:  # "the book I read"
        objects = [] if _children(verb, "advmod", "ccomp", "xcomp") else [verb.head]
    yield from (("patient", word, word) for word in objects)
    for child in verb.children:
        named = _children(child, "pobj")
        if child.dep_ == "agent" and named:
            yield "agent", named[0], named[0]
        elif child.dep_ == "dative":
            yield "recipient", child, (named or [child])[0]
        elif child.dep_ in ("ccomp", "xcomp", "acomp", "attr", "oprd"):
            yield "complement", child, child
            if child.dep_ == "ccomp" and _is_bare(
                child
            ):  # in "wanted him to go" and "let him go", he is also an object
                yield from (("patient", word, word) for word in _children(child, "nsubj"))
        elif child.dep_ in ("advcl", "npadvmod") or (child.dep_ == "advmod" and child.lower_ not in _EMPTY_ADVERBS):
            yield "circumstance", child, child
    yield from _prepositional(verb)
    if verb.dep_ in ("conj", "xcomp"):  # in "On Monday he came and left", the day is that of both verbs
        opening = [word for word in _children(verb.head, "prep", "npadvmod", "advcl") if word.i < verb.head.i]
        yield from (("circumstance", word, word) for word in opening)
    if verb.dep_ == "relcl" and any(word.lower_ in ("where", "when") for word in verb.lefts):
        yield "circumstance", verb.head, verb.head


def _prepositional(word: "Token") -> Iterator[Argument]:
    for preposition in _children(word, "prep"):
        inner = (_children(preposition, "prep") or [preposition])[0]  # "out of the box"
        for named in _children(preposition, "pobj", "pcomp")[-1:] or _children(inner, "pobj"):
            yield preposition.lower_, preposition, _antecedent(named, word)


def _subject(verb: "Token") -> "Token | None":
    if subjects := _children(verb, *_SUBJECTS):
        return _antecedent(subjects[-1], verb)
    head = verb.head
    if head == verb:
        return None
    if verb.dep_ in ("acl", "relcl", "amod", "prep"):
        return head
    if verb.dep_ == "xcomp" and head.lemma_ != "promise" and (controller := _children(head, "dobj", "dative")):
        return controller[0]
    if verb.dep_ == "pcomp":
        # "Thanked him for helping" is about the object, but "left without paying" about the subject.
        objects = _children(head.head, "dobj") if head.lower_ in ("for", "from", "of", "into") else []
        return objects[0] if objects else _clause_subject(head.head)
    return _clause_subject(head) if verb.dep_ in ("xcomp", "conj", "advcl", "acomp", "ccomp") else None


def _clause_subject(word: "Token") -> "Token | None":
    clause = next((each for each in (word, *word.ancestors) if each.pos_ in ("VERB", "AUX")), None)
    return None if clause is None else _subject(clause)


def _antecedent(word: "Token", verb: "Token") -> "Token":
    while verb.dep_ in ("conj", "xcomp"):
        verb = verb.head
    return verb.head if word.lower_ in _RELATIVES and verb.dep_ == "relcl" else word


def _is_passive(verb: "Token") -> bool:
    if _children(verb, "nsubjpass", "csubjpass", "auxpass", "agent"):
        return True
    if verb.tag_ != "VBN" or _children(verb, "aux"):
        return False
    if verb.dep_ == "conj":
        return not _children(verb, "nsubj", "dobj") and _is_passive(verb.head)
    return verb.dep_ in ("acl", "amod", "advcl", "acomp")


def _is_bare(verb: "Token") -> bool:
    return verb.tag_ in ("VB", "VBG") and all(word.lower_ == "to" for word in _children(verb, "aux", "mark"))


def _children(word: "Token", *relations: str) -> list["Token"]:
    return [child for child in word.children if child.dep_ in relations]
