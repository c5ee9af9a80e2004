import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from hypothesis import given
from hypothesis import strategies as st

from winohunt.lake.results import Results
from winohunt.lake.store import Lake
from winohunt.lake.table import About, Table


@dataclass(frozen=True)
class Word:
    problem_id: Annotated[str, About("")]
    word: Annotated[str | None, About("")]
    forms: Annotated[tuple[str, ...], About("")]


WORDS = Table("words", Word, ("problem_id", "word"))
KEYS = st.sampled_from("abcdefgh")


def rows_of(key):
    return [Word(key.upper(), None if place == 1 else key * place, (key,) * place) for place in range(ord(key) % 4)]


def store(lake, keys):
    Results(lake, "stage", [WORDS]).write(keys, [key.upper() for key in keys], list(map(rows_of, keys)))


@given(st.lists(st.lists(KEYS, min_size=1, unique=True), max_size=4), st.lists(KEYS, unique=True))
def test_overlapping_shards_give_each_keys_rows_once_in_the_order_asked(shards, asked):
    with tempfile.TemporaryDirectory() as folder:
        for keys in shards:
            store(Lake(folder), keys)
        results = Results(Lake(folder), "stage", [WORDS])
        tables, found = results.read(asked)
        assert found == results.known(asked) == set(asked) & {key for keys in shards for key in keys}
        assert WORDS.from_arrow(tables["words"]) == [row for key in asked if key in found for row in rows_of(key)]
        assert len(results.files(asked)) == len({tuple(keys) for keys in shards if set(keys) & set(asked)})


@given(st.floats(0, 1, exclude_max=True), st.booleans())
def test_a_file_that_is_cut_or_changed_anywhere_counts_as_missing_until_it_is_written_again(place, is_cut):
    with tempfile.TemporaryDirectory() as folder:
        lake = Lake(folder)
        store(lake, ["b", "c"])
        (file,) = Path(folder, "cache", "stage").iterdir()
        content = bytearray(file.read_bytes())
        content[at := int(place * len(content))] ^= 0xFF
        file.write_bytes(content[:at] if is_cut else content)
        results = Results(lake, "stage", [WORDS])
        assert results.read(["b", "c"])[1] == set()
        store(lake, ["b", "c"])
        results.look_again()
        assert WORDS.from_arrow(results.read(["b", "c"])[0]["words"]) == rows_of("b") + rows_of("c")
