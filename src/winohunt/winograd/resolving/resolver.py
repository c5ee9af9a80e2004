"""Resolves a text of any length in batches, and holds only one batch in memory."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from winohunt.errors import InputError
from winohunt.hunting.sources.local import pin_local
from winohunt.lake.store import Lake
from winohunt.pipeline.settings import Overrides, load_experiment, override_values
from winohunt.winograd.problems.validation import problem_from_parts
from winohunt.winograd.proposing.passages import Passage
from winohunt.winograd.proposing.questions import Question, ask
from winohunt.winograd.resolving.resolution import DEFAULT_THRESHOLD, Decision, Resolution, decide
from winohunt.winograd.resolving.rewriting import rewrite
from winohunt.winograd.solving import Solution, solve_problems
from winohunt.winograd.task import TASK

_BATCH_QUESTIONS = 64
_BATCH_CHARACTERS = 50_000

_Asked = tuple[Passage, list[Question]]


class ResolvedText(list[Resolution]):
    """A list with a `Resolution` for each pronoun. `rewritten` is the text with the resolved ones replaced."""

    rewritten: str = ""


def resolve(
    text: str,
    *,
    threshold: float = DEFAULT_THRESHOLD,
    corpus: Sequence[str] = (),
    experiment: str = "default",
    overrides: Overrides = (),
    lake: str | Path | None = None,
) -> ResolvedText:
    """Find the third-person pronouns of a text, and say what each refers to.

    A pronoun whose confidence is below `threshold` has `is_resolved` false, and stays as it is in `rewritten`. `corpus`
    names corpora in `lake` whose documents give evidence. The other arguments are those of `solve`.
    """
    if not isinstance(text, str):
        raise InputError(f"the text is a {type(text).__name__}; give a string, such as Path(name).read_text()")
    resolved, parts = ResolvedText(), []
    for passage, decisions in Resolver(threshold, corpus, experiment, overrides, lake).resolve([text]):
        resolved += [decision.resolution for decision in decisions]
        parts.append(rewrite(passage, decisions))
    resolved.rewritten = "".join(parts)
    return resolved


@dataclass
class Resolver:
    """The options of `resolve`, checked once for any number of texts."""

    threshold: float = DEFAULT_THRESHOLD
    corpus: Sequence[str] = ()
    experiment: str = "default"
    overrides: Overrides = ()
    lake: str | Path | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise InputError(f"the threshold is {self.threshold}; give a number from 0 to 1")
        for name in [self.corpus] if isinstance(self.corpus, str) else self.corpus:
            pin_local(Lake(self.lake), f"corpus:{name.removeprefix('corpus:')}")  # refuses an unknown name at once
        # Searching the embedded corpus for each pronoun costs more than all the rest, so it must be asked for by name.
        sources = load_experiment(TASK, self.experiment, self.overrides).settings.hunt.sources
        wanted = [source for source in sources if source != "embedded"]
        self.overrides = {"hunt.sources": wanted, **override_values(self.overrides)}

    def resolve(self, pieces: Iterable[str]) -> Iterator[tuple[Passage, list[Decision]]]:
        """Each passage of the text, in order, with the decisions on its pronouns."""
        for batch in _batches(ask(pieces)):
            decisions = iter(self.decide([question for _, questions in batch for question in questions]))
            for passage, questions in batch:
                yield passage, [next(decisions) for _ in questions]

    def decide(self, questions: Sequence[Question]) -> list[Decision]:
        return [decide(*pair, self.threshold) for pair in zip(questions, self.solve(questions), strict=True)]

    def solve(self, questions: Sequence[Question]) -> list[Solution | None]:
        """Only a question with two or more candidates goes to the model."""
        problems = [
            problem_from_parts(each.before, each.pronoun.phrase.text, each.after, each.wordings)
            for each in questions
            if len(each.candidates) > 1
        ]
        solutions = iter(
            solve_problems(
                problems, experiment=self.experiment, overrides=self.overrides, lake=self.lake, corpus=self.corpus
            )
        )
        return [next(solutions) if len(each.candidates) > 1 else None for each in questions]


def _batches(asked: Iterable[_Asked]) -> Iterator[list[_Asked]]:
    batch: list[_Asked] = []
    count = 0
    for passage, questions in asked:
        batch.append((passage, questions))
        count += len(questions)
        if count >= _BATCH_QUESTIONS or passage.start - batch[0][0].start >= _BATCH_CHARACTERS:
            yield batch
            batch, count = [], 0
    yield batch
