"""Finds the names and noun phrases of a sentence, from its parse and its named entities."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from winohunt.winograd.proposing.agreement import is_like_first_name, name_leaning, noun_kind, stated_gender
from winohunt.winograd.proposing.grammar import SUBJECTS, ParsedSentence, child
from winohunt.winograd.proposing.pronouns import FAMILIES
from winohunt.winograd.proposing.records import Kind, Mention

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_NAME_KINDS: dict[str, Kind] = {"PERSON": "name", "ORG": "organisation", "NORP": "organisation"}
_NAME_KINDS |= {"GPE": "place", "LOC": "place", "FAC": "place"}
_AMOUNTS = frozenset({"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"})
_ARGUMENTS = frozenset({*SUBJECTS, "dobj", "dative", "pobj", "poss"})
_MODIFIERS = frozenset({"det", "amod", "compound", "poss", "nummod", "nmod"})
_INDEFINITE_PRONOUNS = frozenset(
    start + end for start in ("some", "any", "every", "no") for end in ("one", "body", "thing")
)
_QUANTIFIERS = ("every", "each", "no", "any", "nobody", "nothing", "everyone", "everybody", "anyone", "anybody")
_HONORIFICS = frozenset({"mr", "mrs", "ms", "miss", "dr", "sir", "lady", "lord", "dame"})
_PLURALS = frozenset({"people", "police", "cattle", "many", "few", "several", "both", "others"})
_MAX_TOKENS = 12


def find_mentions(parsed: ParsedSentence) -> list[Mention]:
    """In the order of their first words."""
    names = {name.root.i: name for name in parsed.span.ents if name.label_ not in _AMOUNTS}
    inside_names = {token.i for name in names.values() for token in name} - names.keys()
    found: dict[int, Mention] = {}
    for token in parsed.span:
        if token.i in inside_names or token.lower_ in FAMILIES or not any(map(str.isalpha, token.text)):
            continue
        if _heads_name(token, names.get(token.i)):
            found[token.i] = _name(parsed, token, names.get(token.i))
        elif _heads_noun_phrase(token):
            found[token.i] = _noun_phrase(parsed, token)
    lists = list(_lists(parsed, found))
    doc = parsed.span.doc
    alone = [mention for index, mention in found.items() if not _describes_another(doc[index], found)]
    return sorted([*alone, *lists], key=lambda mention: mention.phrase.at)


def _heads_name(token: "Token", entity: "Span | None") -> bool:
    if not token.text[0].isupper() and token.pos_ != "PROPN":
        return False
    # The tagger takes some first names for verbs or adverbs, and some verbs after a name for nouns ("Dan senses").
    is_person = (entity is not None and entity.label_ == "PERSON") or (
        not token.is_stop and is_like_first_name(token.text)
    )
    if token.dep_ in ("compound", "amod", "nmod") and token.head.i > token.i:
        # "Ann" in "Ann Lee" and "Paris" in "the Paris office" are parts of a longer phrase.
        return is_person and token.nbor().is_lower
    if token.ent_type_ in _AMOUNTS and token.dep_ not in SUBJECTS:
        return False
    is_bare_capital = token.tag_ == "NN" and not token.is_sent_start and not token.n_lefts  # "phoned Price"
    return is_person or is_bare_capital or token.pos_ == "PROPN" or (entity is not None and token.tag_ != "JJ")


def _heads_noun_phrase(token: "Token") -> bool:
    if token.pos_ == "NOUN":
        is_time = token.ent_type_ in ("DATE", "TIME") and token.dep_ not in SUBJECTS
        return token.dep_ not in ("compound", "amod", "nmod") and not is_time
    if token.lower_ in _INDEFINITE_PRONOUNS:
        return True
    return token.pos_ in ("ADJ", "NUM", "X") and token.dep_ in _ARGUMENTS and token.ent_type_ not in ("DATE", "TIME")


def _name(parsed: ParsedSentence, head: "Token", entity: "Span | None") -> Mention:
    doc, first = head.doc, parsed.span.start
    start, end = (entity.start, entity.end) if entity is not None else (head.i, head.i + 1)
    while end - 1 > head.i and (doc[end - 1].tag_ == "POS" or doc[end - 1].is_punct):
        end -= 1
    is_person = entity is not None and entity.label_ == "PERSON"
    while not is_person and start > first and doc[start - 1].dep_ == "compound" and doc[start - 1].pos_ == "PROPN":
        start -= 1
    words = [token.text for token in doc[start:end] if token.lower_.rstrip(".") not in (*_HONORIFICS, "the")]
    words = words or [head.text]
    titles = [token.text for token in head.lefts if token.dep_ in ("compound", "nmod") and token.i < end - 1]
    described = [token.lemma_ for token in _descriptions(head) if token.tag_ == "NN"]
    gender = stated_gender([*titles, *described])
    kind: Kind = _NAME_KINDS.get(entity.label_ if entity is not None else "", "label")
    has_article = doc[start].lower_ == "the" or (start > first and doc[start - 1].lower_ == "the")
    is_destination = kind == "place" and head.dep_ == "pobj"  # "to Florence", but not "Florence said"
    if not has_article and (gender or (not is_destination and is_like_first_name(words[0]))):
        kind = "name"
    if start > first and doc[start - 1].lower_.rstrip(".") in (*_HONORIFICS, "the"):
        start -= 1
    wording = doc[start:end].text
    return Mention(
        phrase=parsed.phrase(doc[start:end], head),
        wording="the" + wording[3:] if doc[start].text == "The" else wording,
        words=tuple(word.lower() for word in words),
        kind=kind,
        is_name=True,
        is_plural=has_article and head.tag_ in ("NNPS", "NNS"),
        gender=gender if kind == "name" else None,
        leaning=name_leaning(words[0]),
    )


def _noun_phrase(parsed: ParsedSentence, head: "Token") -> Mention:
    doc = head.doc
    start = min((each.left_edge.i for each in head.lefts if each.dep_ in _MODIFIERS), default=head.i)
    start, end = max(start, head.i - _MAX_TOKENS), head.i + 1
    if end < parsed.span.end and doc[end].lower_ == "of" and (whole := child(doc[end], "pobj")) is not None:
        end = whole.i + 1 if 0 < whole.i - end <= 4 else end  # "a glass of water"
    words, opening = doc[start:end], doc[start].lower_
    wording = words.text
    if opening in ("a", "an") and len(words) > 1:
        wording = "the " + words[1:].text
    elif doc[start].is_title and doc[start].pos_ != "PROPN" and not doc[start].ent_type_:
        wording = wording[0].lower() + wording[1:]
    is_plural = head.tag_ == "NNS" or head.lower_ in _PLURALS or (head.pos_ == "NUM" and head.lower_ != "one")
    lemma = head.lemma_.lower()
    return Mention(
        phrase=parsed.phrase(words, head),
        wording=wording,
        words=(*(token.lower_ for token in words if token.dep_ != "det" and token != head), head.lower_),
        kind=noun_kind(lemma) if head.pos_ in ("NOUN", "PRON") else "unknown",
        is_name=False,
        is_plural=is_plural,
        is_indefinite=opening not in ("the", "this", "that", "these", "those") and child(head, "poss") is None,
        is_quantified=opening in _QUANTIFIERS,
        gender=None if is_plural else stated_gender([lemma]),
    )


def _descriptions(name: "Token") -> Iterator["Token"]:
    """The nouns that say what a name is: "brother" in "her brother, Fred" and in "Fred is her brother"."""
    if name.dep_ == "appos" and name.head.head.lower_ != "with":  # not in "With his wife, Fred has a son"
        yield name.head
    yield from (each for each in name.rights if each.dep_ == "appos")
    if name.dep_ == "nsubj" and name.head.lemma_ == "be":
        yield from (each for each in name.head.rights if each.dep_ == "attr")


def _describes_another(token: "Token", found: dict[int, Mention]) -> bool:
    """Whether a noun phrase only describes a name or a subject beside it, which then stands for both."""
    mention = found[token.i]
    if mention.is_name:
        return False
    if token.dep_ == "attr" and token.head.lemma_ == "be":
        subject = child(token.head, "nsubj")
        return subject is not None and (subject.i in found or subject.lower_ in ("he", "she"))
    beside = [each for each in token.rights if each.dep_ == "appos"] + [token.head] * (token.dep_ == "appos")
    return not mention.is_plural and any(each.i in found and found[each.i].is_name for each in beside)


def _lists(parsed: ParsedSentence, found: dict[int, Mention]) -> Iterator[Mention]:
    """Phrases such as "Tom and his dog", which "they" can refer to."""
    doc = parsed.span.doc
    for index, first in found.items():
        members = [doc[index], *(each for each in doc[index].conjuncts if each.i in found)]
        if doc[index].dep_ == "conj" or len(members) < 2:
            continue
        last = found[max(each.i for each in members)].phrase
        words = doc.char_span(parsed.span.start_char + first.phrase.at, parsed.span.start_char + last.until)
        if words is not None and len(words) <= _MAX_TOKENS and any(token.lower_ in ("and", "&") for token in words):
            wording = first.wording + words.text[len(first.phrase.text) :]
            phrase = parsed.phrase(words, doc[index])
            yield Mention(phrase, wording, (wording.lower(),), first.kind, is_name=False, is_plural=True, is_list=True)
