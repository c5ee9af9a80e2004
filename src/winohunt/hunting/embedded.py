"""The embedded corpus: FrameNet's sentences, WordNet's examples and 18 books from Project Gutenberg."""

import re
from collections.abc import Iterator

from winohunt.hunting.snippet import Found, passages
from winohunt.language.nltk_data import FRAMENET_SENTENCES, PACKAGE, fetch_nltk_data

# Stands for the corpus in keys. Raise its last number with any change to the passages.
EMBEDDED = f"embedded-{PACKAGE.version}-1"


def embedded_passages() -> Iterator[Found]:
    folder = fetch_nltk_data()
    for number, line in enumerate((folder / FRAMENET_SENTENCES).read_text("utf-8").split("\n"), 1):
        for passage in passages(line):
            yield Found(passage, f"framenet:{number}", "FrameNet 1.7", "CC BY 3.0")
    for word_class in ("adj", "adv", "noun", "verb"):
        for line in (folder / "wordnet" / f"data.{word_class}").read_text("utf-8").splitlines():
            for example in re.findall(r'"([^"]+ [^"]+ [^"]+)"', line.partition("|")[2]):
                yield Found(example, f"wordnet:{word_class}/{line[:8]}", "WordNet 3.0", "WordNet 3.0 licence")
    for book in sorted((folder / "gutenberg").glob("*.txt")):
        for number, paragraph in enumerate(re.split(r"\n\s*\n", book.read_text("latin-1")), 1):
            for passage in passages(paragraph):
                yield Found(passage, f"gutenberg:{book.stem}/{number}", book.stem, "public domain")
