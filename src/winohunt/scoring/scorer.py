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
from winohunt.models.head import LinearHead
from winohunt.models.hub import ModelRef
from winohunt.models.loading import batches_by_length, device, load, model_inputs, window, with_adapter
from winohunt.models.products import speed_up_blocks
from winohunt.problems.record import Problem
from winohunt.problems.substitution import Filled, substitute
from winohunt.scoring.encoding import encode
from winohunt.scoring.methods import METHODS
from winohunt.scoring.passes import Pass, read_scores
from winohunt.scoring.settings import Method
from winohunt.scoring.trees import grow_trees, tree_inputs

# These take a mask and positions as given, and end in one linear layer. Others may derive their own mask (ALiBi,
# recurrence) or bend their logits, so they read each text apart.
PLAIN_DECODERS = frozenset({"gpt2", "gpt_neox", "gptj", "llama", "olmo", "olmo2", "opt", "phi", "qwen2", "qwen3"})


@dataclass(frozen=True, slots=True)
class Scores:
    """A natural logarithm for each candidate."""

    values: tuple[float, ...]
    is_truncated: bool


class Scorer:
    def __init__(self, model: ModelRef, method: Method, adapter: ModelRef | None, precision: Precision) -> None:
        entry = METHODS[method]
        self._method, is_causal = method, entry.kind == "causal"
        self._plan = getattr(import_module(f"winohunt.scoring.{entry.kind}"), entry.planner)
        auto_class = AutoModelForCausalLM if is_causal else AutoModelForMaskedLM
        self._tokenizer, network = load(model, auto_class, needs_every_weight=True)
        self._network = with_adapter(network, adapter) if adapter else network
        self._network.config.use_cache = False
        speed_up_blocks(self._network, precision)
        self._window = window(self._tokenizer, network)
        config = network.config
        self._reads_trees = config.model_type in PLAIN_DECODERS and not getattr(config, "sliding_window", None)
        self._head = LinearHead(self._network.get_output_embeddings()) if self._reads_trees else None

    def score(
        self, problems: Sequence[Problem], batch_tokens: int, advance: Callable[[int], None] = lambda _: None
    ) -> list[Scores]:
        encoded = encode(self._tokenizer, [self._filled(problem) for problem in problems], self._window)
        passes: list[Pass] = []
        spans: list[slice] = []
        for candidates in encoded:
            first = spans[-1].stop if spans else 0
            passes += self._plan(candidates, first, self._tokenizer)
            spans.append(slice(first, first + len(candidates)))
        if self._reads_trees:
            passes = grow_trees(passes, min(self._window, batch_tokens))
        scores = torch.zeros(sum(map(len, encoded)), dtype=torch.float64, device=device())
        done = 0
        with torch.inference_mode():
            for places in batches_by_length([len(each.ids) for each in passes], batch_tokens):
                batch = [passes[place] for place in places]
                scores = read_scores(self._network, batch, self._inputs(batch), scores, self._head)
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

    def _inputs(self, batch: Sequence[Pass]) -> dict[str, torch.Tensor]:
        return tree_inputs(batch) if self._reads_trees else model_inputs([each.ids for each in batch], self._tokenizer)


@lru_cache(maxsize=1)
def load_scorers(
    models: tuple[ModelRef, ...], method: Method, adapter: ModelRef | None, precision: Precision
) -> tuple[Scorer, ...]:
    """The last ensemble stays loaded, for the next shard or the next call of `solve`."""
    return tuple(Scorer(model, method, adapter, precision) for model in models)
