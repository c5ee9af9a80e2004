"""The methods for masked models: `masked` and `pll`."""

from collections.abc import Sequence
from functools import partial

from transformers import PreTrainedTokenizerBase

from winohunt.winograd.scoring.encoding import Encoded
from winohunt.winograd.scoring.passes import Pass, Reading
from winohunt.winograd.scoring.token_scorer import TokenScorer


def plan_masked(candidates: Sequence[Encoded], first: int, tokenizer: PreTrainedTokenizerBase) -> list[Pass]:
    """The mean log-probability of the candidate's tokens, all masked at once. Equal lengths share a pass."""
    passes: dict[tuple[int, ...], Pass] = {}
    for candidate, encoded in enumerate(candidates, first):
        ids = _with_masks(encoded, encoded.mention, tokenizer)
        passes.setdefault(ids, Pass(ids)).readings.extend(
            Reading(column, encoded.ids[column], candidate, 1 / len(encoded.mention)) for column in encoded.mention
        )
    return list(passes.values())


def plan_pll(candidates: Sequence[Encoded], first: int, tokenizer: PreTrainedTokenizerBase) -> list[Pass]:
    """The pseudo-log-likelihood: the sum over the text's tokens, each masked in turn."""
    return [
        Pass(_with_masks(encoded, range(column, column + 1), tokenizer), [Reading(column, token, candidate)])
        for candidate, encoded in enumerate(candidates, first)
        for column, token in enumerate(encoded.ids)
        if column in encoded.body
    ]


def _with_masks(encoded: Encoded, span: range, tokenizer: PreTrainedTokenizerBase) -> tuple[int, ...]:
    return encoded.ids[: span.start] + (tokenizer.mask_token_id,) * len(span) + encoded.ids[span.stop :]


masked_scorer = partial(TokenScorer, plan=plan_masked, is_causal=False, drops_article=True)
pll_scorer = partial(TokenScorer, plan=plan_pll, is_causal=False)
