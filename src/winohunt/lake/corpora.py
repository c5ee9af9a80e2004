"""The lake's record of each corpus: the snapshot that its name points at, and the files that it was read from."""

import difflib
import re

from pydantic import BaseModel

from winohunt.errors import InputError
from winohunt.lake.store import Lake

# Only `corpus add recommended` and `corpus add precedents` wrote such addresses in releases that stored no flag.
_GENERAL_ADDRESS = re.compile(r"precedents:|(tatoeba|omcs|socialiqa|ecare|tanaka|common-voice)/")


class Origin(BaseModel, frozen=True):
    """The paths that a refresh reads again, and the options that it reads them with."""

    paths: list[str]
    column: str | None
    licence: str | None
    encoding: str
    is_wrapped: bool
    # A hash of the files' names, sizes and times at the last reading, and the paths that could not be read then.
    fingerprint: str = ""
    skipped: list[str] = []


class Corpus(BaseModel, frozen=True):
    """`parts` names the blobs that hold the passages, and `sha256` is the hash of that list.

    A general corpus holds common knowledge: a name in it is not the person of that name in a problem.
    """

    name: str
    sha256: str
    passages: int
    parts: list[str]
    is_general: bool = False
    origin: Origin | None = None

    @property
    def source(self) -> str:
        """Its entry in `hunt.sources`."""
        return f"corpus:{self.name}"


def named_corpora(lake: Lake) -> list[Corpus]:
    return [_read(lake, name) for name in _names(lake)]


def named_corpus(lake: Lake, name: str) -> Corpus:
    if name not in (names := _names(lake)):
        nearest = "".join(f"did you mean '{each}'? Else " for each in difflib.get_close_matches(name, names, n=1))
        raise InputError(f"no corpus '{name}' in {lake.location}; {nearest}add it with `winohunt corpus add`")
    return _read(lake, name)


def name_corpus(lake: Lake, corpus: Corpus, replacing: Corpus | None = None) -> Corpus:
    """Point the corpus's name at its snapshot, and give what the name then points at.

    With `replacing`, nothing is written if someone else has changed the name's record meanwhile.
    """
    with lake.lock():
        if replacing and (current := named_corpus(lake, corpus.name)) != replacing:
            return current
        lake.write_model(_path(corpus.name), corpus)
    return corpus


def remove_corpus(lake: Lake, name: str) -> Corpus:
    """Forget a name. Its snapshots stay, for the versions that used them."""
    corpus = named_corpus(lake, name)
    with lake.lock():
        lake.delete(_path(name))
    return corpus


def _names(lake: Lake) -> list[str]:
    return [file.removesuffix(".json") for file in lake.names("corpora/names")]


def _path(name: str) -> str:
    return f"corpora/names/{name}.json"


def _read(lake: Lake, name: str) -> Corpus:
    corpus = lake.read_model(_path(name), Corpus)
    if "is_general" in corpus.model_fields_set:
        return corpus
    address = lake.read_table(f"snapshots/{corpus.parts[0]}.parquet", ["address"])["address"][0].as_py()
    return corpus.model_copy(update={"is_general": bool(_GENERAL_ADDRESS.match(address))})
