import pytest

from winohunt.errors import InputError
from winohunt.hunting.settings import Hunt
from winohunt.hunting.sources import pin_sources
from winohunt.hunting.sources.exclusion import Exclusion
from winohunt.lake.store import Lake

WIKI = "mediawiki:https://wiki.test"


@pytest.fixture
def pin(tmp_path):
    lake = Lake(tmp_path / "lake")
    yield lambda *sources, **hunt: pin_sources(Hunt(sources=sources, **{"contact": "me@example.org", **hunt}), lake)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("source", "hunt", "message"),
    [
        ("embeded", {}, "did you mean embedded"),
        ("searx:http://search.test", {}, "did you mean searxng:URL"),
        ("https://wiki.test", {}, "did you mean site:URL"),
        ("", {}, "unknown source"),
        ("corpus:absent", {}, "no corpus 'absent'"),
        ("site", {}, "no valid http or https address"),
        ("site:wiki.test", {}, "write it as site:https://"),
        ("site:file:///notes", {}, "no valid http or https address"),
        ("site:http://wiki.test:99999", {}, "no valid http or https address"),
        ("site:http://wiki..test", {}, "no valid http or https address"),
        ("site:http://wiki test", {}, "no valid http or https address"),
        ("site:https://wiki.test/winogrande", {}, "covered by hunt.exclude"),
        (WIKI, {"contact": None}, "--set hunt.contact="),
        (WIKI, {"contact": "nobody"}, "hunt.contact"),
        (WIKI, {"contact": "me@example.org\r\nCookie: a"}, "on one line"),
        (WIKI, {"private_hosts": ("*.test",)}, "hunt.private_hosts"),
    ],
)
def test_a_bad_source_is_refused_with_its_remedy(pin, source, hunt, message):
    with pytest.raises(InputError, match=message):
        pin(source, **hunt)


@pytest.mark.parametrize(
    "source",
    [
        "mediawiki:https://ann:sesame@wiki.test",
        "mediawiki:https://ann:open/sesame@wiki.test",
        "mediawiki:https://ann:12/sesame@wiki.test",
        "mediawiki:https://ann:sesame#?@1@wiki.test",
        "mediawiki:ann:sesame@wiki.test",
        "mediawiky:https://sesame@wiki.test",
        "https://ann:sesame@wiki.test",
        "searxng:https://search.test/?api_key=sesame",
        "site:https://wiki.test/?a=1&Token=sesame",
    ],
)
def test_credentials_in_an_address_are_refused_and_not_repeated(pin, source):
    with pytest.raises(InputError) as refusal:
        pin(source)
    assert "sesame" not in str(refusal.value)


def test_a_source_is_listed_once(pin):
    with pytest.raises(InputError, match="twice"):
        pin("embedded", "embedded")


def test_pins_follow_what_decides_results(pin):
    site = "site:https://wiki.test/@ann/"
    pinned = pin("embedded", "file:absent.jsonl", WIKI, site)
    assert list(pinned) == ["embedded", WIKI, site]
    assert pin("embedded", WIKI, site, contact="https://example.org/bot", delay=9, budget=1) == pinned
    deeper = pin(WIKI, site, site_depth=9)
    assert deeper[WIKI] == pinned[WIKI] and deeper[site] != pinned[site]


@pytest.mark.parametrize(
    ("address", "is_covered"),
    [
        ("https://cs.nyu.edu/faculty/davise/papers/WS.html", True),
        ("https://en.wikipedia.org/wiki/%57inograd_schema_challenge", True),
        ("https://github.com/allenai/WinoGrande", True),
        ("https://github.com/x/SemEval2020-Task4-Commonsense", True),
        ("https://en.wikipedia.org/wiki/Trophy", False),
        ("winograd-notes.txt:12", False),
    ],
)
def test_the_default_exclusion_covers_the_benchmarks_pages(address, is_covered):
    assert Exclusion([*Hunt().exclude, " "]).covers(address) == is_covered
