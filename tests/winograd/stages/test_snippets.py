import subprocess
import sys

import pytest

from winohunt.hunting.corpora import store_corpus
from winohunt.hunting.query import Query
from winohunt.hunting.settings import Hunt
from winohunt.hunting.snippet import Found
from winohunt.hunting.sources import pin_sources
from winohunt.lake.store import Lake
from winohunt.pipeline.graph import Case, Setup
from winohunt.winograd.settings import Settings
from winohunt.winograd.stages.snippets import Snippets
from winohunt.winograd.tables import GivenTextRow, QueryRow, SearchRow, SnippetRow

REFUSED = "* refused * because * feared *"


@pytest.fixture
def lake(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    lake = Lake(tmp_path / "lake")
    texts = [Found(f"Clerk {n} refused because she feared it.", f"leaked.txt:{n}") for n in range(30)]
    texts += [Found(f"The old porter {n} refused the tip because he feared a trap.", f"own.txt:{n}") for n in range(4)]
    store_corpus(lake, "notes", [*texts, Found("He feared dogs because one refused to sit.", "own.txt:9")])
    return lake


def case(problem_id, *queries, given=()):
    rows = [QueryRow(problem_id, query, rank, "exact", Query.parse(query).forms) for rank, query in enumerate(queries)]
    return Case(problem_id, {"queries": rows, "given_texts": given})


def stage(lake, **hunt):
    settings = Settings(hunt=Hunt(**hunt))
    return Snippets(Setup(settings, inputs=pin_sources(settings.hunt, lake)), lake)


def forbid_children(monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: pytest.fail("a child process was started"))


def test_the_spider_and_a_direct_search_give_the_same_rows(lake, monkeypatch):
    cases = [case("a", REFUSED, "* flew *"), case("b", *(f"* {n} * refused *" for n in range(250)), REFUSED)]
    snippets = stage(lake, sources=("corpus:notes",), results=3, exclude=("LEAKED.*",))
    rows = list(snippets.compute(cases))
    assert rows[0] == SearchRow("a", REFUSED, "corpus:notes", "ok", 3)
    assert rows[4] == SearchRow("a", "* flew *", "corpus:notes", "ok", 0)
    assert [row.text for row in rows[-3:]] == [row.text for row in rows[1:4]]
    assert {row.address[:7] for row in rows if isinstance(row, SnippetRow)} == {"own.txt"}
    forbid_children(monkeypatch)
    snippets.is_in_memory = True
    assert list(snippets.compute(cases)) == rows


def test_given_texts_are_kept_whole_and_start_no_child(lake, monkeypatch):
    forbid_children(monkeypatch)
    source, long = "file:winograd.jsonl", "word " * 50
    given = [
        GivenTextRow("a", source, long, "winograd.jsonl"),
        GivenTextRow("a", source, "The answer is A.", "https://en.wikipedia.org/wiki/Winograd_schema_challenge"),
    ]
    rows = list(stage(lake, sources=(source,)).compute([case("a", REFUSED, given=given), case("b", REFUSED)]))
    assert [rows[0], rows[2]] == [SearchRow("a", None, source, "ok", 1), SearchRow("b", None, source, "ok", 0)]
    assert rows[1].text == long


def test_no_sources_or_no_queries_start_no_child(lake, monkeypatch):
    forbid_children(monkeypatch)
    assert not list(stage(lake, sources=()).compute([case("a", REFUSED)]))
    assert not list(stage(lake, sources=("corpus:notes",)).compute([case("a")]))


def test_the_key_follows_the_corpus_and_ignores_the_contact(lake):
    before = stage(lake, sources=("corpus:notes",)).key_settings()
    assert stage(lake, sources=("corpus:notes",), contact="me@example.org").key_settings() == before
    store_corpus(lake, "notes", [Found("Another text.", "new.txt:1")])
    assert stage(lake, sources=("corpus:notes",)).key_settings() != before


def test_the_stage_imports_no_crawler_or_model():
    code = "import sys, winohunt.winograd.stages.snippets; print({'scrapy', 'torch', 'trafilatura'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
