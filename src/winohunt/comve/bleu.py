"""Subtask C's official score."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import or_
from statistics import geometric_mean

_ORDERS = (1, 2, 3, 4)


def bleu(written: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """Corpus BLEU-4 from 0 to 100: whitespace tokens, case kept, unsmoothed.

    The brevity penalty goes by each row's shortest reference, where sacreBLEU and NLTK take the closest.
    """
    precisions = []
    for order in _ORDERS:
        matched = possible = 0
        for text, own in zip(written, references, strict=True):
            grams = _grams(text, order)
            matched += (grams & reduce(or_, (_grams(each, order) for each in own))).total()
            possible += grams.total()
        if not matched:
            return 0.0
        precisions.append(matched / possible)
    length = sum(len(text.split()) for text in written)
    shortest = sum(min(len(each.split()) for each in own) for own in references)
    return 100 * geometric_mean(precisions) * math.exp(min(0, 1 - shortest / length))


def _grams(text: str, order: int) -> Counter[tuple[str, ...]]:
    words = text.split()
    return Counter(tuple(words[start : start + order]) for start in range(len(words) - order + 1))
