"""The default model for A and B: an NLI cross-encoder with a LoRA adapter. Its score is the odds of contradiction."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file

from winohunt.comve.models.encoding import BATCH_TOKENS, Encoded, encode_texts, rank_candidates
from winohunt.comve.tables import ProblemRow, ScoreRow
from winohunt.errors import InputError
from winohunt.models.classifier import Classifier
from winohunt.models.hardware import Precision
from winohunt.models.hub import ModelRef, model_config

# An NLI model's logits are large. Halving them keeps its early mistakes from swamping the gradient.
_DAMPING = 0.5


def contradiction_place(model: ModelRef) -> int:
    places = {label.lower(): place for place, label in model_config(model).id2label.items()}
    if "contradiction" not in places:
        raise InputError(f"{model.location} has no label 'contradiction' in its config; choose an NLI model")
    return places["contradiction"]


def contradiction_scores(logits: torch.Tensor, place: int) -> torch.Tensor:
    """The damped log-odds of the class at `place` against all the others."""
    others = torch.cat([logits[:, :place], logits[:, place + 1 :]], 1)
    return (logits[:, place] - others.logsumexp(1)) * _DAMPING


def candidate_texts(problem: ProblemRow) -> list[str | tuple[str, str]]:
    """In A the model reads each statement alone. In B a reason is the premise, and the statement the hypothesis."""
    return [(each, problem.text) if problem.text else each for each in problem.candidates]


class EntailRanker:
    def __init__(self, folder: Path, base: ModelRef, precision: Precision) -> None:
        load_file(folder / "adapter_model.safetensors")  # reports a damaged file before the large model loads
        self._place = contradiction_place(base)
        self._classifier = Classifier(base, ModelRef(str(folder), "", is_local=True), precision)

    def answer(self, problems: Sequence[ProblemRow]) -> list[ScoreRow]:
        tokenizer, window = self._classifier.tokenizer, self._classifier.window
        encoded = [encode_texts(tokenizer, window, candidate_texts(problem)) for problem in problems]
        return rank_candidates(problems, encoded, self._score)

    def _score(self, batch: Sequence[Encoded]) -> torch.Tensor:
        logits = self._classifier.logits([each.ids for each in batch], None, BATCH_TOKENS)
        return contradiction_scores(logits, self._place)
