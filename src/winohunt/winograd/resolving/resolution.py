"""What `resolve` says about a pronoun, and how the ranker's and the solver's opinions combine into it."""

from collections.abc import Sequence
from dataclasses import dataclass

from winohunt.winograd.proposing.questions import Question
from winohunt.winograd.solving import Evidence, Solution

DEFAULT_THRESHOLD = 0.6
# The ranker's prior counts to this power beside the solver's belief. `benchmarks/resolving.py tune` chooses it.
PRIOR_POWER = 0.75
_LEAST_BELIEF = 1e-4
# Facts settle a pronoun when they bring a candidate to this belief.
_SETTLED = 0.75


@dataclass(frozen=True)
class Resolution:
    """One pronoun of a text. Offsets count characters from 0.

    `antecedent` is the best candidate as the text words it, or None if there is no candidate. `is_resolved` says
    whether `confidence` reaches the threshold. An `Evidence`'s `candidate` is an index into `candidates`.
    """

    pronoun: str
    start: int
    antecedent: str | None
    antecedent_start: int | None
    confidence: float
    is_resolved: bool
    candidates: tuple[str, ...]
    evidence: tuple[Evidence, ...]

    @property
    def end(self) -> int:
        return self.start + len(self.pronoun)


@dataclass(frozen=True, slots=True)
class Decision:
    """A question with its resolution. `answer` is an index into the question's candidates."""

    question: Question
    answer: int | None
    resolution: Resolution


def decide(question: Question, solution: Solution | None, threshold: float) -> Decision:
    """`solution` is None for a pronoun with fewer than two candidates, which needs no model."""
    pronoun, candidates = question.pronoun.phrase, question.candidates
    if not candidates:
        return Decision(question, None, Resolution(pronoun.text, pronoun.start, None, None, 0.0, False, (), ()))
    chances = [candidate.prior for candidate in candidates]
    if solution is not None:
        # Where a document settles the question, word order and grammar must not outvote it.
        vote = solution.knowledge_answer
        is_settled = vote is not None and solution.beliefs[vote] >= _SETTLED
        chances = combine(chances, solution.beliefs, 0.0 if is_settled else PRIOR_POWER)
    answer = chances.index(max(chances))
    antecedent = candidates[answer].mention.phrase
    resolution = Resolution(
        pronoun=pronoun.text,
        start=pronoun.start,
        antecedent=antecedent.text,
        antecedent_start=antecedent.start,
        confidence=chances[answer],
        is_resolved=chances[answer] >= threshold,
        candidates=tuple(candidate.mention.phrase.text for candidate in candidates),
        evidence=solution.evidence if solution else (),
    )
    return Decision(question, answer, resolution)


def combine(priors: Sequence[float], beliefs: Sequence[float], prior_power: float) -> list[float]:
    """Divide the priors' total among the candidates. What the ranker left for "none of these" stays there."""
    odds = [max(belief, _LEAST_BELIEF) * prior**prior_power for prior, belief in zip(priors, beliefs, strict=True)]
    return [sum(priors) * odd / sum(odds) for odd in odds]
