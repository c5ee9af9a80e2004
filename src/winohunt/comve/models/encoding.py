"""Token ids, mean states and score rows, as every ComVE model needs them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import torch
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from winohunt.comve.tables import ProblemRow, ScoreRow
from winohunt.errors import WinohuntError
from winohunt.models.loading import batches_by_length, model_inputs, window
from winohunt.progress import count_bar

BATCH_TOKENS = 2048


@dataclass(frozen=True, slots=True, order=True)
class Encoded:
    ids: tuple[int, ...]
    segments: tuple[int, ...]
    is_truncated: bool


def encode(
    tokenizer: PreTrainedTokenizerBase, network: PreTrainedModel, texts: Sequence[str | tuple[str, str]]
) -> list[Encoded]:
    """Texts or pairs of texts. A `[SEP]` or `</s>` that a text holds is read as its characters."""
    whole = tokenizer(list(texts), split_special_tokens=True, verbose=False)["input_ids"]
    cut = tokenizer(
        list(texts),
        split_special_tokens=True,
        truncation=True,
        max_length=window(tokenizer, network),
        return_token_type_ids=True,
    )
    return [
        Encoded(tuple(ids), tuple(segments), len(ids) < len(uncut))
        for ids, segments, uncut in zip(cut["input_ids"], cut["token_type_ids"], whole, strict=True)
    ]


def mean_states(network: PreTrainedModel, inputs: dict[str, torch.Tensor]) -> torch.Tensor:
    mask = inputs["attention_mask"].unsqueeze(-1)
    return (network(**inputs).last_hidden_state.float() * mask).sum(1) / mask.sum(1)


def embed(tokenizer: PreTrainedTokenizerBase, network: PreTrainedModel, batch: Sequence[Encoded]) -> torch.Tensor:
    return mean_states(network, model_inputs([each.ids for each in batch], tokenizer))


def infer(
    description: str, encoded: Sequence[Encoded], read: Callable[[Sequence[Encoded]], torch.Tensor]
) -> torch.Tensor:
    """`read`'s row for each sequence. Equal ones are read once, and their order cannot change the batches."""
    distinct = sorted(set(encoded))
    results: dict[Encoded, torch.Tensor] = {}
    with torch.inference_mode(), count_bar(description, len(distinct)) as advance:
        for places in batches_by_length([len(each.ids) for each in distinct], BATCH_TOKENS):
            batch = [distinct[place] for place in places]
            results.update(zip(batch, read(batch), strict=True))
            advance(len(batch))
    return torch.stack([results[each] for each in encoded])


def score_rows(problem: ProblemRow, scores: Sequence[float], is_truncated: bool) -> Iterator[ScoreRow]:
    if not all(map(math.isfinite, scores)):
        raise WinohuntError(f"the model gave a NaN or infinite score for {problem.statements[0][:60]!r}")
    for candidate, probability in enumerate(torch.tensor(scores, dtype=torch.float64).softmax(0).tolist()):
        yield ScoreRow(problem.problem_id, candidate, scores[candidate], probability, is_truncated)
