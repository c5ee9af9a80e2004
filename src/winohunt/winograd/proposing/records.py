"""What the parse says about a sentence, as plain records that keep no spaCy document alive."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["main_subject", "subject", "object", "agent", "oblique", "possessor", "predicate", "other"]
Gender = Literal["male", "female"]
# A `label` is a name that the recogniser does not take for a person's, a group's or a place's.
Kind = Literal[
    "name", "organisation", "place", "label", "person", "maybe_person", "animal", "group", "thing", "unknown"
]
# `any` stands for a blank, or for another word that a user has marked.
Family = Literal["he", "she", "it", "they", "any"]
Case = Literal["subject", "object", "possessive", "reflexive"]


@dataclass(frozen=True, slots=True)
class Sentence:
    """`number` and `paragraph` count from the start of the whole text. `text` has single spaces only."""

    number: int
    paragraph: int
    text: str


@dataclass(frozen=True, slots=True)
class Phrase:
    """Some words of a sentence, and their place in its grammar.

    `start` is an offset in the whole text; `at` and `until` are offsets in `sentence.text`. `position`, `governor` and
    `ancestors` count tokens from the start of the whole text. They give the phrase's head, the verb or noun that it
    is an argument of, and all the words above it in the parse, nearest first.
    """

    sentence: Sentence
    start: int
    at: int
    until: int
    role: Role
    position: int
    governor: int
    ancestors: tuple[int, ...]
    is_bracketed: bool
    is_quoted: bool

    @property
    def text(self) -> str:
        return self.sentence.text[self.at : self.until]


@dataclass(frozen=True, slots=True)
class Mention:
    """A name or a noun phrase.

    `wording` is how to refer to it again in mid-sentence: "the dog" for "A dog". `words` are its lower-cased words
    without determiners and titles. `gender` is set only where a word states it. `leaning` is the guess from a first
    name, positive for female.
    """

    phrase: Phrase
    wording: str
    words: tuple[str, ...]
    kind: Kind
    is_name: bool
    is_plural: bool
    is_indefinite: bool = False
    is_quantified: bool = False
    is_list: bool = False
    gender: Gender | None = None
    leaning: float = 0.0


@dataclass(frozen=True, slots=True)
class Pronoun:
    """`has_plural_verb` is true for the "they" of "they are", where a singular noun cannot stand."""

    phrase: Phrase
    family: Family
    case: Case
    has_plural_verb: bool


@dataclass(eq=False, slots=True)
class Entity:
    """A person or thing, which one or more mentions refer to. It holds its first and its most recent mention.

    `gender` is what a word has stated. `pronoun_family` is the "he" or "she" that clearly referred to it last.
    """

    first: Mention
    latest: Mention
    count: int = 1
    gender: Gender | None = None
    pronoun_family: Family | None = None
