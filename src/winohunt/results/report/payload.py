"""The problems and explanations that a page carries: JSON, compressed, in parts that are unpacked when opened."""

import base64
import gzip
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, is_dataclass, replace

from winohunt.pipeline.explanation import Explanation
from winohunt.results.entries import Entry
from winohunt.results.explainer import Explainer

PART_SIZE = 250
# The most texts that a problem shows, from the fullest report to the leanest. Evidence is never left out.
_TEXT_LIMITS = (None, 40, 20, 10, 6, 3, 1, 0)


@dataclass(frozen=True)
class Parts:
    packed: tuple[str, ...]
    is_trimmed: bool


def packed_index(entries: Sequence[Entry], user_columns: Mapping[str, Mapping[int, str]], is_lettered: bool) -> str:
    """What the list shows and searches for each position. `is_lettered` is for ComVE, whose answers are sentences."""
    return _packed(
        [
            {
                "line": each.line,
                "id": each.id,
                "problemId": each.problem_id,
                "candidates": each.candidates,
                "answer": each.answer_text,
                "choice": each.answer if is_lettered else None,
                "confidence": f"{each.confidence:.0%}",
                "vote": None if each.knowledge_answer is None else each.candidates[each.knowledge_answer],
                "tags": tags_of(each),
                "cells": [
                    [name, cells[each.position]] for name, cells in user_columns.items() if each.position in cells
                ],
            }
            for each in entries
        ]
    )


def tags_of(entry: Entry) -> list[str]:
    is_judged, is_right = entry.label is not None, entry.answer == entry.label
    tags = {
        "right": is_judged and is_right,
        "wrong": is_judged and not is_right,
        "votes": entry.knowledge_answer is not None,
        "vote-right": is_judged and entry.knowledge_answer == entry.label,
        "vote-wrong": is_judged and entry.knowledge_answer not in (None, entry.label),
        "fixed": is_judged and is_right and entry.lm_answer not in (None, entry.label),
        "broken": is_judged and not is_right and entry.lm_answer == entry.label,
    }
    return [tag for tag, holds in tags.items() if holds]


def packed_explanations(explainer: Explainer, count: int, budget: int) -> Parts:
    """When the parts so far would exceed their share of `budget` bytes, this part and later ones show fewer texts."""
    limits = list(_TEXT_LIMITS)
    parts: list[str] = []
    for start in range(0, count, PART_SIZE):
        end = min(count, start + PART_SIZE)
        explanations = explainer.explain(range(start, end))
        room = budget * end // count - sum(map(len, parts))
        while len(part := _packed([lean(_trimmed(each, limits[0])) for each in explanations])) > room and limits[1:]:
            limits.pop(0)
        parts.append(part)
    return Parts(tuple(parts), limits[0] is not None)


def lean(value: object) -> object:
    """As JSON, without the fields that are null, false or empty, and with no more digits than a page shows."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        # The page rounds again. A value that lands on a half, as 0.58846 does on 0.5885, must keep its digits.
        short = round(value, 4)
        return value if f"{short:.4f}".rstrip("0").endswith("5") else short
    if isinstance(value, tuple):
        return [lean(each) for each in value]
    if is_dataclass(value):
        fields = ((name, getattr(value, name)) for name in value.__dataclass_fields__)
        return {name: lean(each) for name, each in fields if each is not None and each is not False and each != ()}
    return value


def _trimmed(explanation: Explanation, limit: int | None) -> Explanation:
    if limit is None:
        return explanation
    shown = [text for place, text in enumerate(explanation.texts) if place < limit or text.rules or text.is_conflict]
    texts = tuple(replace(text, roles=tuple(role for role in text.roles if role.is_aligned)) for text in shown)
    return replace(explanation, texts=texts, texts_left_out=len(explanation.texts) - len(texts))


def _packed(value: object) -> str:
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
