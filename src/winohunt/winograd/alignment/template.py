"""The declaration of a knowledge rule, and the record of one text that matches it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from winohunt.winograd.alignment.matching import AlignedText


@dataclass(frozen=True, slots=True)
class Finding:
    """What one text says of one candidate under one rule. The fields are those of the `evidence` table."""

    rule: str
    candidate: int
    is_against: bool
    candidate_entity: str
    pronoun_entity: str
    body: float = 1.0
    cues: tuple[str, ...] = ()


@dataclass(frozen=True)
class RuleTemplate:
    """A rule gets the setting `psl.w_<name>`. `meaning` documents that setting, and is what `explain` prints.

    `weight` is the default until `winohunt train` fits one. Increase `version` whenever the results of `find` change.
    """

    name: str
    meaning: str
    weight: float
    find: Callable[[AlignedText], Iterable[Finding]]
    version: int = 1
