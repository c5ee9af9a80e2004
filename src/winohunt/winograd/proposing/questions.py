"""Turns plain text into one question for each pronoun: a short context and a few candidates."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from winohunt.tabular.texts import loosely
from winohunt.winograd.proposing.analysis import analyse
from winohunt.winograd.proposing.passages import Passage
from winohunt.winograd.proposing.ranking import Candidate, Ranker, Ranking, packaged_weights
from winohunt.winograd.proposing.records import Pronoun, Sentence

# The model reads the context once for each candidate, so these four numbers set the cost of a pronoun.
MAX_CANDIDATES = 4
MIN_PRIOR = 0.02
_CONTEXT_CHARACTERS = 450
_CHARACTERS_AFTER = 200
# Only text without full stops reaches this, which keeps its problems within the limit on words.
_MOST_CHARACTERS_BEFORE = 1_800


@dataclass(frozen=True, slots=True)
class Question:
    """A pronoun, the text that a model should read before and after it, and its candidates, likeliest first."""

    pronoun: Pronoun
    before: str
    after: str
    candidates: tuple[Candidate, ...]

    @property
    def wordings(self) -> tuple[str, ...]:
        return tuple(candidate.mention.wording for candidate in self.candidates)


def ask(pieces: Iterable[str], marked: int | None = None) -> Iterator[tuple[Passage, list[Question]]]:
    """Each passage of a text with the questions about its pronouns. The text may arrive in pieces of any size.

    The word at the offset `marked` is asked about whatever it is, and gets two candidates if the text has two.
    """
    ranker, at_least = Ranker(packaged_weights()), 1 if marked is None else 2
    recent: deque[Sentence] = deque(maxlen=8)
    for passage, analyses in analyse(pieces, marked):
        questions = []
        for analysis in analyses:
            rankings = ranker.rank(analysis.mentions, analysis.pronouns)
            questions += [_question(ranking, recent, at_least) for ranking in rankings]
            recent.append(analysis.sentence)
        yield passage, questions


def propose_candidates(text: str, start: int) -> tuple[str, ...]:
    """The candidates for the word at this offset, likeliest first."""
    for _, questions in ask([text], start):
        for question in questions:
            if 0 <= start - question.pronoun.phrase.start < len(question.pronoun.phrase.text):
                return question.wordings
    return ()


def _question(ranking: Ranking, recent: Sequence[Sentence], at_least: int) -> Question:
    candidates = shortlist(ranking.candidates, at_least)
    phrase = ranking.pronoun.phrase
    before, after = phrase.sentence.text[: phrase.at], phrase.sentence.text[phrase.until :]
    named_in = {each.mention.phrase.sentence for each in candidates} - {phrase.sentence}
    # The sentences that name the candidates are always read. The latest others fill the space that is left.
    room = _CONTEXT_CHARACTERS - len(before) - sum(len(sentence.text) for sentence in named_in)
    earliest = min((sentence.number for sentence in named_in), default=phrase.sentence.number - 1)
    context = set(named_in)
    for sentence in reversed(recent):
        room -= 0 if sentence in named_in else len(sentence.text)
        if sentence.number < earliest or room < 0:
            break
        context.add(sentence)
    before = " ".join([*(sentence.text for sentence in sorted(context, key=lambda each: each.number)), before])
    named_until = max(
        (each.mention.phrase.until for each in candidates if each.mention.phrase.sentence is phrase.sentence), default=0
    )
    cut = after.find(" ", max(_CHARACTERS_AFTER, named_until - phrase.until))
    return Question(ranking.pronoun, before[-_MOST_CHARACTERS_BEFORE:], after if cut < 0 else after[:cut], candidates)


def shortlist(ranked: Sequence[Candidate], at_least: int = 1) -> tuple[Candidate, ...]:
    """The likely candidates. Two that are worded alike count as one, since a model could not tell them apart."""
    distinct: dict[str, Candidate] = {}
    for each in ranked:
        key = loosely(each.mention.wording)
        first = distinct.get(key)
        distinct[key] = Candidate(first.entity, first.mention, first.prior + each.prior) if first else each
    best = sorted(distinct.values(), key=lambda each: -each.prior)[:MAX_CANDIDATES]
    return tuple(each for rank, each in enumerate(best) if rank < at_least or each.prior >= MIN_PRIOR)
