import re
import tomllib

from docs.generate import ROOT

from winohunt.hunting.recommended import RECOMMENDED
from winohunt.models.hub import PINNED


def test_every_model_corpus_and_library_is_credited():
    page = (ROOT / "docs" / "credits.md").read_text("utf-8")
    required = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    names = [*PINNED, *(each.title for each in RECOMMENDED), *(re.match(r"[\w-]+", each)[0] for each in required)]
    assert [name for name in names if name not in page] == []
