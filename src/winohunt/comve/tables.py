"""The tables of the ComVE graph."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from winohunt.errors import WinohuntError
from winohunt.evaluation.tables import METRICS as METRICS
from winohunt.hashing import digest
from winohunt.lake.table import About, Table

Subtask = Literal["A", "B", "C", "S"]
# The two candidates of every problem of subtask S.
VERDICTS = ("makes sense", "against common sense")

ProblemId = Annotated[str, About("The hash of the problem's subtask, text and candidates.")]
Position = Annotated[int, About("The row's place in the source file, from 0.", low=0)]
GroupId = Annotated[str, About("Shared by problems that differ only in the order of their candidates.")]
Label = Annotated[int | None, About("The right candidate, from 0; null if the file gives none, and in C.", low=0)]


@dataclass(frozen=True, slots=True)
class ProblemRow:
    """A distinct problem of the collection."""

    problem_id: ProblemId
    subtask: Annotated[
        Subtask,
        About(
            "A: choose the statement against common sense. B: choose why. C: write why. S: judge a single statement."
        ),
    ]
    text: Annotated[str, About("In B and C, the statement against common sense. In S, the statement. Empty in A.")]
    candidates: Annotated[
        tuple[str, ...], About("The two statements of A, the reasons of B, or the two verdicts of S. Empty in C.")
    ]

    @staticmethod
    def of(subtask: Subtask, text: str, candidates: tuple[str, ...]) -> "ProblemRow":
        return ProblemRow(digest(subtask, text, candidates), subtask, text, candidates)

    @staticmethod
    def single(statement: str) -> "ProblemRow":
        return ProblemRow.of("S", statement, VERDICTS)

    @property
    def group_id(self) -> str:
        return digest(self.subtask, self.text, sorted(self.candidates))

    @property
    def statements(self) -> tuple[str, ...]:
        return self.candidates if self.subtask == "A" else (self.text,)


@dataclass(frozen=True, slots=True)
class LabelRow:
    """A row of the source file, repeats included. Only `predictions` and training read this table."""

    position: Position
    problem_id: ProblemId
    group_id: GroupId
    source_id: Annotated[str | None, About("The row's id in the source file, if it has one.")]
    label: Label
    reference_reasons: Annotated[tuple[str, ...], About("In C, the reasons that people wrote.")]


@dataclass(frozen=True, slots=True)
class ScoreRow:
    """The model's score of a candidate, in A, B and S."""

    problem_id: ProblemId
    candidate: Annotated[int, About("The candidate's place in the problem's list, from 0.", low=0)]
    score: Annotated[float, About("A logit: the higher, the likelier it is the answer.")]
    probability: Annotated[float, About("The softmax of the problem's scores.", 0, 1)]
    is_truncated: Annotated[bool, About("Whether the problem was cut to fit the model's window.")]


def score_rows(problem: ProblemRow, scores: Sequence[float], is_truncated: bool) -> Iterator[ScoreRow]:
    if not all(map(math.isfinite, scores)):
        raise WinohuntError(f"the model gave a NaN or infinite score for {problem.statements[0][:60]!r}")
    weights = [math.exp(score - max(scores)) for score in scores]
    for candidate, score in enumerate(scores):
        yield ScoreRow(problem.problem_id, candidate, score, weights[candidate] / math.fsum(weights), is_truncated)


@dataclass(frozen=True, slots=True)
class ReasonRow:
    """The reason that was written or retrieved, in C."""

    problem_id: ProblemId
    reason: Annotated[str, About("Why the statement is against common sense. Empty if no text was retrieved.")]
    confidence: Annotated[
        float, About("Written: the geometric mean of its tokens' probabilities. Retrieved: how likely it fits.", 0, 1)
    ]
    source: Annotated[str | None, About("The corpus of a retrieved reason.")] = None
    address: Annotated[str | None, About("Its URL, or its corpus file and line.")] = None
    licence: Annotated[str | None, About("Its licence, where that is known.")] = None


@dataclass(frozen=True, slots=True)
class NeighbourRow:
    """A corpus sentence that is relevant to a statement. It is shown as evidence, and changes no answer."""

    problem_id: ProblemId
    statement: Annotated[int, About("In A, the statement's place, from 0. Else 0, for the problem's text.", 0, 1)]
    rank: Annotated[int, About("Its place, from 0: the nearest comes first.", low=0)]
    text: Annotated[str, About("The corpus sentence.")]
    source: Annotated[str, About("The entry of `evidence.sources`.")]
    address: Annotated[str, About("A URL, or a corpus file and line.")]
    licence: Annotated[str | None, About("The text's licence, where it is known.")]
    similarity: Annotated[float, About("The cosine of the two texts' embeddings.", -1, 1)]
    verdict: Annotated[
        Literal["entailment", "neutral", "contradiction"], About("What the sentence says of the statement, by NLI.")
    ]
    entailment: Annotated[float, About("The probability that the sentence entails the statement.", 0, 1)]
    contradiction: Annotated[float, About("The probability that it contradicts the statement.", 0, 1)]


@dataclass(frozen=True, slots=True)
class PredictionRow:
    """The answer for a row of the source file."""

    position: Position
    problem_id: ProblemId
    group_id: GroupId
    answer: Annotated[
        int | None, About("The chosen candidate, from 0. In S, 1 is against common sense. Null in C.", low=0)
    ]
    answer_text: Annotated[str, About("That candidate. In C, the reason that was written or retrieved.")]
    confidence: Annotated[float, About("The model's probability of `answer`. In C, that of `reasons`.", 0, 1)]
    is_tie: Annotated[bool, About("Whether scores were equal, so that the hash of the candidate's text decided.")]
    label: Label
    is_correct: Annotated[bool | None, About("Whether `answer` is `label`; null with no label.")]


PROBLEMS = Table("problems", ProblemRow, ("problem_id",))
LABELS = Table("labels", LabelRow, ("position",), (PROBLEMS,))
SCORES = Table("scores", ScoreRow, ("problem_id", "candidate"), (PROBLEMS,), may_be_empty=True)
REASONS = Table("reasons", ReasonRow, ("problem_id",), (PROBLEMS,), may_be_empty=True)
NEIGHBOURS = Table("neighbours", NeighbourRow, ("problem_id", "statement", "rank"), (PROBLEMS,), may_be_empty=True)
PREDICTIONS = Table("predictions", PredictionRow, LABELS.key, (LABELS, PROBLEMS))
