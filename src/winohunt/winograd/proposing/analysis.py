"""Parses a stream of text, and lists each sentence's mentions and pronouns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count, tee

from winohunt.language.parser import parse_with_names
from winohunt.winograd.proposing.grammar import ParsedSentence, Spacing
from winohunt.winograd.proposing.mentions import find_mentions
from winohunt.winograd.proposing.passages import Passage, cut_passages
from winohunt.winograd.proposing.pronouns import find_pronouns
from winohunt.winograd.proposing.records import Mention, Pronoun, Sentence


@dataclass(frozen=True, slots=True)
class Analysis:
    sentence: Sentence
    mentions: list[Mention]
    pronouns: list[Pronoun]


def analyse(pieces: Iterable[str], marked: int | None = None) -> Iterator[tuple[Passage, list[Analysis]]]:
    """Each passage with its sentences. The word at the offset `marked` counts as a pronoun, whatever it is."""
    passages = cut_passages(pieces)
    if (first := next(passages, None)) is None:  # an empty text does not load the parser
        return
    spacings, to_parse = tee(map(Spacing, chain([first], passages)))
    numbers, paragraph, tokens = count(), 0, 0
    for spacing, doc in zip(spacings, parse_with_names(each.text for each in to_parse), strict=True):
        sentences = [ParsedSentence(span, next(numbers), paragraph, spacing, tokens) for span in doc.sents]
        tokens += len(doc)
        paragraph += spacing.passage.ends_paragraph
        yield (
            spacing.passage,
            [Analysis(each.sentence, find_mentions(each), find_pronouns(each, marked)) for each in sentences],
        )
