"""Scores candidates with one model and one method."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module

import torch
from transformers import AutoModelForCausalLM, AutoModelForMaskedLM

from winohunt.errors import WinohuntError
from winohunt.models.hardware import Precision
from winohunt.models.hub import ModelRef
from winohunt.models.loading import batches_by_length, device, load, model_inputs, padded, window
from winohunt.models.products import speed_up_blocks
from winohunt.problems.record import Problem
from winohunt.problems.substitution import Filled, substitute
from winohunt.scoring.causal import unshared
from winohunt.scoring.encoding import encode
from winohunt.scoring.methods import METHODS
from winohunt.scoring.passes import Pass, read_scores
from winohunt.scoring.settings import Method

# These take a mask and positions as given. Others (ALiBi, sliding windows, recurrence) derive their own.
_ATTEND_ALONG_TREES = frozenset({"gpt2", "gpt_neox", "gptj", "llama", "opt", "phi", "olmo", "olmo2"})


@dataclass(frozen=True, slots=True)
class Scores:
    """A natural logarithm for each candidate."""

    values: tuple[float, ...]
    is_truncated: bool


class Scorer:
    def __init__(self, model: ModelRef, method: Method, adapter: ModelRef | None, precision: Precision) -> None:
        entry = METHODS[method]
        self._method, self._is_causal = method, entry.kind == "causal"
        self._plan = getattr(import_module(f"winohunt.scoring.{entry.kind}"), entry.planner)
        self._tokenizer, network = load(model, AutoModelForCausalLM if self._is_causal else AutoModelForMaskedLM)
        if adapter:
            from peft import PeftModel

            network = PeftModel.from_pretrained(network, adapter.location).merge_and_unload()
        network.config.use_cache = False
        speed_up_blocks(network, precision)
        self._network = network
        self._window = window(self._tokenizer, network) - self._is_causal  # room for a start token

    def score(
        self, problems: Sequence[Problem], batch_tokens: int, advance: Callable[[int], None] = lambda _: None
    ) -> list[Scores]:
        encoded = encode(self._tokenizer, [self._filled(problem) for problem in problems], self._window)
        passes: list[Pass] = []
        spans: list[slice] = []
        for candidates in encoded:
            first = spans[-1].stop if spans else 0
            passes += self._passes(self._plan(candidates, first, self._tokenizer))
            spans.append(slice(first, first + len(candidates)))
        scores = torch.zeros(sum(map(len, encoded)), dtype=torch.float64, device=device())
        done = 0
        with torch.inference_mode():
            for places in batches_by_length([len(each.ids) for each in passes], batch_tokens):
                batch = [passes[place] for place in places]
                scores = read_scores(self._network, batch, self._inputs(batch), scores)
                advance((done + len(batch)) * len(problems) // len(passes) - done * len(problems) // len(passes))
                done += len(batch)
        values = scores.tolist()
        for problem, span in zip(problems, spans, strict=True):
            if not all(map(math.isfinite, values[span])):
                raise WinohuntError(f"the model gave a NaN or infinite score for {problem.text[:60]!r}")
        return [Scores(tuple(values[span]), each[0].is_truncated) for span, each in zip(spans, encoded, strict=True)]

    def _filled(self, problem: Problem) -> list[Filled]:
        filled = [substitute(problem, candidate) for candidate in range(len(problem.candidates))]
        # An article is easy to guess, and would pull the mean over the masked tokens towards itself.
        return [each.without_article() for each in filled] if self._method == "masked" else filled

    def _passes(self, planned: list[Pass]) -> list[Pass]:
        can_branch = self._network.config.model_type in _ATTEND_ALONG_TREES
        return [
            part
            for each in planned
            for part in (
                unshared(each) if each.branches and not (can_branch and len(each.ids) <= self._window) else [each]
            )
        ]

    def _inputs(self, batch: Sequence[Pass]) -> dict[str, torch.Tensor]:
        inputs = model_inputs([each.ids for each in batch], self._tokenizer)
        if any(each.branches for each in batch):
            # A token sees the earlier tokens of the prefix and of its own branch, and counts its position from them.
            branches = padded([each.branches or (0,) * len(each.ids) for each in batch], fill=-1)
            sees = ((branches[:, None, :] == 0) | (branches[:, None, :] == branches[:, :, None])).tril()
            inputs["position_ids"] = sees.sum(-1) - 1
            inputs["attention_mask"] = torch.where(sees, 0.0, torch.finfo(torch.float32).min)[:, None]
        return inputs


load_scorer = lru_cache(maxsize=1)(Scorer)
