"""Finds the third-person pronouns of a sentence."""

from typing import TYPE_CHECKING

from winohunt.language.wordnet import is_mostly_verb
from winohunt.winograd.proposing.empty_it import is_empty_it
from winohunt.winograd.proposing.grammar import SUBJECTS, ParsedSentence, child
from winohunt.winograd.proposing.records import Case, Family, Pronoun

if TYPE_CHECKING:
    from spacy.tokens import Token

_FORMS: dict[Family, str] = {
    "he": "he him his himself",
    "she": "she her hers herself",
    "it": "it its itself",
    "they": "they them their theirs themselves themself",
}
FAMILIES = {form: family for family, forms in _FORMS.items() for form in forms.split()}
_POSSESSIVES = frozenset({"his", "hers", "its", "their", "theirs"})


def find_pronouns(parsed: ParsedSentence, marked: int | None = None) -> list[Pronoun]:
    """The word at the offset `marked` counts as a pronoun, whatever it is."""
    return [
        Pronoun(
            parsed.phrase(token.doc[token.i : token.i + 1], token),
            FAMILIES.get(token.lower_, "any"),
            _case(token),
            _has_plural_verb(token),
        )
        for token in parsed.span
        if _refers(token) or (marked is not None and 0 <= marked - parsed.start_of(token) < len(token))
    ]


def _refers(token: "Token") -> bool:
    if token.lower_ not in FAMILIES or is_empty_it(token):
        return False
    if token.is_upper and not token.sent.text.isupper():  # "the IT department"
        return token.pos_ == "PRON" and token.dep_ in SUBJECTS and token.text != "IT"
    return token.pos_ != "PROPN"


def _case(token: "Token") -> Case:
    if "sel" in token.lower_:
        return "reflexive"
    if token.lower_ in _POSSESSIVES or (token.tag_ == "PRP$" and not _comes_before_bare_verb(token)):
        return "possessive"
    return "subject" if token.dep_ in SUBJECTS and token.lower_ not in ("him", "her", "them") else "object"


def _comes_before_bare_verb(token: "Token") -> bool:
    """The tagger often takes the verb in "helped her move house" for a noun."""
    if not 0 < token.i < len(token.doc) - 1:
        return False
    return token.nbor(-1).lemma_ in ("help", "let", "make") and is_mostly_verb(token.nbor().lower_)


def _has_plural_verb(token: "Token") -> bool:
    if token.lower_ != "they":
        return False
    verb = child(token.head, "aux", "auxpass") or token.head
    return verb.tag_ == "VBP" or verb.lower_ == "were"
