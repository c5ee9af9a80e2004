"""Lets a causal model read a prefix once for all the texts that share it: a problem's candidates, and its twin's."""

from collections.abc import Iterable, Sequence

import torch

from winohunt.models.loading import device, padded
from winohunt.winograd.scoring.passes import Pass, Reading

# Attention between about this many pairs of tokens costs as much as reading one more token.
_PAIRS_A_TOKEN = 500


def grow_trees(passes: Iterable[Pass], most_tokens: int) -> list[Pass]:
    """The same readings from fewer tokens. In sorted order, a text shares most with the one before it."""
    trees: list[Pass] = []
    path: list[int] = []  # the columns of the previous text, in the last tree
    for each in sorted(passes, key=lambda each: each.ids):
        ids = trees[-1].ids if trees else ()
        pairs = enumerate(zip(path, each.ids, strict=False))
        shared = next((at for at, (column, token) in pairs if ids[column] != token), min(len(path), len(each.ids)))
        fresh = len(each.ids) - shared
        if not shared or len(ids) * fresh > shared * _PAIRS_A_TOKEN or len(ids) + fresh > most_tokens:
            trees.append(Pass(()))
            shared = 0
        tree = trees[-1]
        path = [*path[:shared], *range(len(tree.ids), len(tree.ids) + len(each.ids) - shared)]
        tree.ids += each.ids[shared:]
        tree.ends += [0] * (len(each.ids) - shared)
        for column in path:
            tree.ends[column] = len(tree.ids)
        tree.readings += [Reading(path[own.column], own.token, own.candidate, own.weight) for own in each.readings]
    return trees


def tree_inputs(trees: Sequence[Pass]) -> dict[str, torch.Tensor]:
    """A token sees itself and the tokens that it follows, and counts its position from them."""
    ends = padded([tree.ends for tree in trees])
    columns = torch.arange(ends.shape[1], device=device())
    sees = (columns[:, None] < ends[:, None, :]).tril() | (columns[:, None] == columns)
    return {
        "input_ids": padded([tree.ids for tree in trees]),
        "position_ids": sees.sum(-1) - 1,
        "attention_mask": torch.where(sees, 0.0, torch.finfo(torch.float32).min)[:, None],
    }
