"""The paper's 80% rule: does a text hold most of the distinct words of some problem?"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable

_WORD = re.compile(r"[^\W_]+")


def distinct_words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower()))


class OverlapIndex:
    """Finds the indexed texts of which another text holds `share` or more, without comparing it with each."""

    def __init__(self, texts: Iterable[str], share: float = 0.8) -> None:
        self._words = [distinct_words(text) for text in texts]
        self._needed = [math.ceil(share * len(words) - 1e-9) for words in self._words]
        frequency = Counter(word for words in self._words for word in words)
        self._by_rare_word: dict[str, list[int]] = defaultdict(list)
        for place, (words, needed) in enumerate(zip(self._words, self._needed, strict=True)):
            # A text that lacks all of these rarest words lacks too many.
            for word in sorted(words, key=lambda word: (frequency[word], word))[: len(words) - needed + 1]:
                self._by_rare_word[word].append(place)

    def held_by(self, text: str) -> list[int]:
        """The places, in order, of the indexed texts that `text` quotes."""
        words = distinct_words(text)
        suspects = {place for word in words for place in self._by_rare_word.get(word, ())}
        return sorted(place for place in suspects if len(words & self._words[place]) >= self._needed[place])
