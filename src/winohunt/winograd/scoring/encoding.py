"""From a filled text to tokens: the one place for the start token, the candidate's edges and the window."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from winohunt.errors import InputError
from winohunt.winograd.problems.substitution import Filled

if TYPE_CHECKING:
    from tokenizers import Encoding
    from transformers import PreTrainedTokenizerBase


@dataclass(frozen=True, slots=True)
class Encoded:
    """`ids[body]` are the text's own tokens, without special ones, and `ids[mention]` the candidate's."""

    ids: tuple[int, ...]
    body: range
    mention: range
    is_truncated: bool = False


def encode(
    tokenizer: "PreTrainedTokenizerBase", problems: Sequence[Sequence[Filled]], window: int
) -> list[list[Encoded]]:
    """Tokenise each candidate's whole text, as the model would meet it, and cut those past the window.

    A token that spans an edge of the candidate counts as the candidate's.
    """
    if not tokenizer.is_fast:
        raise InputError("the model's tokenizer does not tell where its tokens stand in a text; choose another model")
    texts = [_with_one_space_after(filled) for candidates in problems for filled in candidates]
    if not texts:
        return []
    batch = tokenizer(
        [filled.text for filled in texts], return_offsets_mapping=True, split_special_tokens=True, verbose=False
    )
    encoded = iter([_locate(filled, batch.encodings[place]) for place, filled in enumerate(texts)])
    return [_cut([next(encoded) for _ in candidates], window) for candidates in problems]


def with_start_token(encoded: Encoded, start_token: int) -> Encoded:
    """A causal model can score the first word only after a start token, which not every tokenizer adds."""
    if encoded.body.start > 0:
        return encoded
    body, mention = (range(span.start + 1, span.stop + 1) for span in (encoded.body, encoded.mention))
    return Encoded((start_token, *encoded.ids), body, mention, encoded.is_truncated)


def _with_one_space_after(filled: Filled) -> Filled:
    # A stray second space would be a token of its own, and the first that `partial` scores.
    after = " " + filled.after.lstrip() if filled.after[:1].isspace() else filled.after
    return Filled(filled.before, filled.mention, after)


def _locate(filled: Filled, tokens: "Encoding") -> Encoded:
    start, end = len(filled.before), len(filled.before) + len(filled.mention)
    body = [place for place, sequence in enumerate(tokens.sequence_ids) if sequence is not None]
    offsets = tokens.offsets
    mention = [place for place in body if offsets[place][0] < end and offsets[place][1] > start]
    if not mention:
        raise InputError(f"the model's tokenizer makes no token of the candidate {filled.mention!r}; reword it")
    return Encoded(tuple(tokens.ids), range(body[0], body[-1] + 1), range(mention[0], mention[-1] + 1))


def _cut(candidates: list[Encoded], window: int) -> list[Encoded]:
    """Keep the same context around every candidate, as evenly on both sides as the text allows."""
    if all(len(encoded.ids) <= window for encoded in candidates):
        return candidates
    room = window - max(len(each.ids) - len(each.body) + len(each.mention) for each in candidates)
    if room < 2:
        raise InputError(f"a candidate fills the model's window of {window} tokens; shorten it")
    left = min(each.mention.start - each.body.start for each in candidates)
    right = min(each.body.stop - each.mention.stop for each in candidates)
    left = min(left, max(room // 2, room - right))
    right = min(right, room - left)
    cut = []
    for each in candidates:
        first, kept = each.body.start, each.ids[each.mention.start - left : each.mention.stop + right]
        ids = each.ids[:first] + kept + each.ids[each.body.stop :]
        mention = range(first + left, first + left + len(each.mention))
        cut.append(Encoded(ids, range(first, first + len(kept)), mention, is_truncated=True))
    return cut
