"""The three parts of NLTK's data package that winohunt uses. Several of its other corpora are non-commercial."""

import bz2
import re
import tarfile
import tempfile
from pathlib import Path
from typing import IO

from defusedxml import ElementTree

from winohunt.cache import cached_folder
from winohunt.language.conda import CondaPackage, download_archive
from winohunt.progress import count_bar

PACKAGE = CondaPackage("nltk_data", "2019.07.04", "9342ff0a3de30dbb54591108ef26437fe9206f379875502b2400c505f49ca313")
FRAMENET_SENTENCES = "framenet.txt"

_KEPT_WHOLE = re.compile(r".*/corpora/((?:wordnet|gutenberg)/[\w.-]+)")
_FRAMENET_FILE = re.compile(r".*/corpora/framenet_v17/(?:lu|fulltext)/[^/]+\.xml")


def fetch_nltk_data() -> Path:
    """A folder with `wordnet/`, `gutenberg/` and FrameNet's example sentences, one a line."""
    return cached_folder(f"language/{PACKAGE.name}-{PACKAGE.version}", _unpack)


def _unpack(folder: Path) -> None:
    sentences: set[str] = set()
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        archive = download_archive(PACKAGE, Path(scratch))
        with (
            count_bar("Unpacking WordNet, FrameNet and the books (MB)", archive.stat().st_size >> 20) as advance,
            archive.open("rb") as packed,
            tarfile.open(fileobj=bz2.BZ2File(packed), mode="r|", bufsize=1 << 18) as members,
        ):
            shown = 0
            for member in members:
                advance((packed.tell() >> 20) - shown)
                shown = packed.tell() >> 20
                content = members.extractfile(member) if member.isfile() else None
                if content and (kept := _KEPT_WHOLE.fullmatch(member.name)):
                    (folder / kept[1]).parent.mkdir(exist_ok=True)
                    (folder / kept[1]).write_bytes(content.read())
                elif content and _FRAMENET_FILE.fullmatch(member.name):
                    sentences.update(_framenet_sentences(content))
    (folder / FRAMENET_SENTENCES).write_text("\n".join(sorted(sentences)), encoding="utf-8")


def _framenet_sentences(content: IO[bytes]) -> list[str]:
    # The annotation layers are nine tenths of each file, so only the text elements are parsed.
    elements = b"".join(re.findall(rb"<text>[^<]*</text>", content.read()))
    return [" ".join(text.split()) for text in ElementTree.fromstring(b"<all>%s</all>" % elements).itertext()]
