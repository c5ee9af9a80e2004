"""Gender, number and kind: what a word says about its referent, and which pronouns that rules out."""

from collections.abc import Iterable
from functools import lru_cache
from statistics import fmean

from winohunt.language.parser import word_similarity
from winohunt.language.wordnet import noun_classes
from winohunt.winograd.proposing.records import Family, Gender, Kind, Mention

_GENDERED: dict[Gender, str] = {
    "male": """mr sir lord king prince duke earl baron emperor pope man boy gentleman guy lad father dad daddy son
    brother husband uncle nephew grandfather grandpa grandson stepfather stepson boyfriend groom widower monk waiter
    businessman policeman fireman salesman postman""",
    "female": """mrs ms miss madam dame lady queen princess duchess countess baroness empress woman girl mother mom mum
    mommy daughter sister wife aunt niece grandmother grandma granddaughter stepmother stepdaughter girlfriend bride
    widow nun waitress actress hostess heroine landlady businesswoman policewoman chairwoman""",
}
_GENDERS = {word: gender for gender, words in _GENDERED.items() for word in words.split()}
# A first name's gender is guessed from how close its word vector lies to those of these names.
_FEMALE_NAMES = ("Mary", "Elizabeth", "Sarah", "Anna", "Laura", "Susan", "Emily", "Maria", "Helen", "Jessica")
_MALE_NAMES = ("John", "William", "David", "Peter", "Robert", "Michael", "Thomas", "Carlos", "George", "Kevin")
_CLEAR_LEANING = 0.07
_PRONOUN_GENDERS: dict[Family, Gender] = {"he": "male", "she": "female"}


def stated_gender(words: Iterable[str]) -> Gender | None:
    """The gender of the first word that has one, such as "Mrs." or "uncle"."""
    return next(filter(None, (_GENDERS.get(word.lower().rstrip(".")) for word in words)), None)


@lru_cache(maxsize=10_000)
def name_leaning(name: str) -> float:
    """Positive for a name that is like women's names, negative for one like men's, and 0 for an unknown word."""
    female, male = (fmean(word_similarity(name, each) for each in names) for names in (_FEMALE_NAMES, _MALE_NAMES))
    return female - male


@lru_cache(maxsize=10_000)
def is_like_first_name(word: str) -> bool:
    return max(word_similarity(word, name) for name in (*_FEMALE_NAMES, *_MALE_NAMES)) > 0.55


def noun_kind(lemma: str) -> Kind:
    if lemma in _GENDERS or (lemma.endswith(("body", "one")) and lemma.startswith(("some", "any", "every", "no"))):
        return "person"
    classes = noun_classes(lemma)
    if not classes:
        return "unknown"
    if classes[0] == "person" and "artifact" not in classes:  # a printer may be either
        return "person"
    if classes[0] == "animal":
        return "animal"
    if "person" in classes:
        return "maybe_person"
    return "group" if "group" in classes[:2] else "animal" if "animal" in classes[:2] else "thing"


def may_agree(family: Family, mention: Mention, gender: Gender | None) -> bool:
    """False only for a certain clash. The ranker weighs the doubtful ones, such as "they" for a company."""
    if family in _PRONOUN_GENDERS:
        is_inanimate = mention.kind in ("thing", "group")
        return not mention.is_plural and not is_inanimate and gender in (None, _PRONOUN_GENDERS[family])
    if family == "it":
        is_someone = gender is not None or (mention.kind == "name" and abs(mention.leaning) > _CLEAR_LEANING)
        return not is_someone and (mention.is_name or not mention.is_plural)
    return family == "any" or mention.is_plural or gender is None
