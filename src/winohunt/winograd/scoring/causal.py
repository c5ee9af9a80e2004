"""Trinh and Le's methods for causal models: `full` and `partial`."""

from collections.abc import Sequence
from functools import partial

from transformers import PreTrainedTokenizerBase

from winohunt.errors import InputError
from winohunt.winograd.scoring.encoding import Encoded, with_start_token
from winohunt.winograd.scoring.passes import Pass, Reading
from winohunt.winograd.scoring.token_scorer import TokenScorer


def plan_full(candidates: Sequence[Encoded], first: int, tokenizer: PreTrainedTokenizerBase) -> list[Pass]:
    """The log-probability of the whole text."""
    started = [with_start_token(encoded, _start_token(tokenizer)) for encoded in candidates]
    return [_read_from(each.body.start, each, candidate) for candidate, each in enumerate(started, first)]


def plan_partial(candidates: Sequence[Encoded], first: int, tokenizer: PreTrainedTokenizerBase) -> list[Pass]:
    """The log-probability of the words after the candidate. Where none follow, that of the whole text."""
    if any(encoded.mention.stop == encoded.body.stop for encoded in candidates):
        return plan_full(candidates, first, tokenizer)
    return [_read_from(each.mention.stop, each, candidate) for candidate, each in enumerate(candidates, first)]


def _start_token(tokenizer: PreTrainedTokenizerBase) -> int:
    token = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    if token is None:
        raise InputError("the model's tokenizer has no start or end token, so a text's first word has no score")
    return int(token)


def _read_from(start: int, encoded: Encoded, candidate: int) -> Pass:
    """Each token is predicted at the one before it, so the text's last is never given to the model."""
    ids, stop = encoded.ids, encoded.body.stop
    return Pass(ids[: stop - 1], [Reading(at - 1, ids[at], candidate) for at in range(start, stop)])


full_scorer = partial(TokenScorer, plan=plan_full, is_causal=True)
partial_scorer = partial(TokenScorer, plan=plan_partial, is_causal=True)
