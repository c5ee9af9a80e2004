"""Trinh and Le's methods for causal models: `full` and `partial`."""

from collections.abc import Sequence
from itertools import takewhile

from transformers import PreTrainedTokenizerBase

from winohunt.errors import InputError
from winohunt.scoring.encoding import Encoded, with_start_token
from winohunt.scoring.passes import Pass, Reading


def plan_full(candidates: Sequence[Encoded], first: int, tokenizer: PreTrainedTokenizerBase) -> list[Pass]:
    """The log-probability of the whole text."""
    started = [with_start_token(encoded, _start_token(tokenizer)) for encoded in candidates]
    return _share_prefix([(encoded.ids[: encoded.body.stop], encoded.body.start) for encoded in started], first)


def plan_partial(candidates: Sequence[Encoded], first: int, tokenizer: PreTrainedTokenizerBase) -> list[Pass]:
    """The log-probability of the words after the candidate. Where none follow, that of the whole text."""
    if any(encoded.mention.stop == encoded.body.stop for encoded in candidates):
        return plan_full(candidates, first, tokenizer)
    return _share_prefix([(encoded.ids[: encoded.body.stop], encoded.mention.stop) for encoded in candidates], first)


def _start_token(tokenizer: PreTrainedTokenizerBase) -> int:
    token = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    if token is None:
        raise InputError("the model's tokenizer has no start or end token, so a text's first word has no score")
    return int(token)


def _share_prefix(texts: Sequence[tuple[tuple[int, ...], int]], first: int) -> list[Pass]:
    """One pass: the common prefix once, then each text's own ending. Each text is scored from its given token on."""
    # A text's last token is predicted but never read.
    places = zip(*(ids[:-1] for ids, _ in texts), strict=False)
    prefix = tuple(tokens[0] for tokens in takewhile(lambda tokens: len(set(tokens)) == 1, places))
    shared = Pass(prefix, branches=(0,) * len(prefix))
    for branch, (ids, scored_from) in enumerate(texts, 1):
        ending = ids[len(prefix) : -1]
        columns = [*range(len(prefix)), *range(len(shared.ids), len(shared.ids) + len(ending))]
        shared.ids += ending
        shared.branches = (*(shared.branches or ()), *[branch] * len(ending))
        shared.readings += [
            Reading(columns[at - 1], ids[at], first + branch - 1) for at in range(scored_from, len(ids))
        ]
    return [shared]


def unshared(shared: Pass) -> list[Pass]:
    """The same readings from plain sequences, for a model that cannot attend along a tree."""
    branches = shared.branches or ()
    first = min(reading.candidate for reading in shared.readings)
    passes = []
    for candidate in sorted({reading.candidate for reading in shared.readings}):
        columns = [column for column, branch in enumerate(branches) if branch in (0, candidate - first + 1)]
        own = [each for each in shared.readings if each.candidate == candidate]
        readings = [Reading(columns.index(each.column), each.token, candidate) for each in own]
        passes.append(Pass(tuple(shared.ids[column] for column in columns), readings))
    return passes
