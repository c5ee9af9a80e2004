import asyncio
import json
import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from winohunt.hunting.query import Query, Term
from winohunt.hunting.sources import Hit, Reply, SearchError
from winohunt.hunting.sources.mediawiki import LONGEST_QUERY, MediaWiki, api_addresses, wiki_queries
from winohunt.hunting.sources.searxng import Searxng, searxng_query

FEARED = Query.parse("* refused * because * feared|dreaded *")


def search(service, answer, query=FEARED):
    """The service's hits, and the addresses that it asked for. `answer` gives a reply for a path and parameters."""
    asked = []

    async def ask(url):
        asked.append(url)
        reply = answer(urlsplit(url).path, dict(parse_qsl(urlsplit(url).query)))
        return reply if isinstance(reply, Reply) else Reply(200, json.dumps(reply))

    async def run():
        await service.prepare(ask)
        return [hit async for hit in service.search(query, ask)]

    return asyncio.run(run()), asked


def test_each_service_has_its_own_syntax():
    assert searxng_query(FEARED) == "refused because (feared OR dreaded)"
    assert wiki_queries(FEARED, False) == ["refused because feared", "refused because dreaded"]
    assert wiki_queries(Query.parse("* go~ * on *", ["go|went", "on"]), True) == ['"go on"~20~']
    assert wiki_queries(Query.parse("* a|b|c * x|y|z *"), False) == ["a x", "a y", "b x", "a z"]


@given(st.lists(st.sampled_from(["!bang", ":fr", "<3", "OR", "-not", 'a"b', "insource:/x/", "w" * 400]), min_size=1))
def test_a_problems_words_stay_text(words):
    query = Query(tuple(map(Term.exactly, words)))
    assert re.fullmatch("[a-z0-9 ]+", searxng_query(query))
    (plain,), (near,) = wiki_queries(query, False), wiki_queries(query, True)
    assert re.fullmatch("[a-z0-9 ]+", plain) and re.fullmatch('"[a-z0-9 ]+"~20', near)
    assert max(len(plain), len(near)) <= LONGEST_QUERY


@pytest.mark.parametrize("url", ["", "/", "/w/", "/wiki/", "/wiki/Main_Page", "/w/index.php?title=A", "/w/api.php"])
def test_a_wikis_api_is_found_from_any_of_its_addresses(url):
    assert api_addresses(f"https://wiki.test{url}")[-1] == "https://wiki.test/w/api.php"


def test_a_wiki_with_cirrus_is_asked_for_nearness_and_paged_in_rank_order():
    def answer(path, asked):
        if path != "/w/api.php":
            return Reply(200, "<html>The main page</html>")
        if "meta" in asked:
            return {"query": {"rightsinfo": {"text": "CC BY-SA 4.0"}, "extensions": [{"name": "CirrusSearch"}]}}
        if asked["gsrsearch"] != '"refused because feared"~20':
            return {"batchcomplete": True}
        first = int(asked.get("gsroffset", 0))
        pages = [{"title": str(n), "index": n, "fullurl": f"//wiki.test/wiki/{n}"} for n in (first + 1, first)]
        return {"query": {"pages": pages}} | ({} if first else {"continue": {"gsroffset": 2}})

    hits, _ = search(MediaWiki("https://wiki.test/"), answer)
    assert hits == [Hit(f"https://wiki.test/wiki/{n}", str(n), "CC BY-SA 4.0") for n in range(4)]


@pytest.mark.parametrize(
    ("service", "reply", "message"),
    [
        (MediaWiki, {"error": {"code": "ratelimited", "info": "Slow down."}}, "ratelimited: Slow down."),
        (MediaWiki, {"detail": "Not a wiki"}, "no answer of MediaWiki"),
        (MediaWiki, Reply(404, ""), "no MediaWiki API at"),
        (MediaWiki, Reply(401, ""), "answered 401"),
        (Searxng, Reply(200, "<html>"), "not the JSON"),
        (Searxng, {"error": "No query"}, "results: Field required"),
    ],
)
def test_an_error_is_never_taken_for_no_results(service, reply, message):
    with pytest.raises(SearchError, match=message):
        search(service("https://wiki.test/"), lambda *_: reply)


def test_searxng_keeps_the_users_parameters_and_stops_when_a_page_repeats():
    reply = {
        "results": [{"url": "https://a.test/"}, {"title": "An answer"}],
        "unresponsive_engines": [["b", "CAPTCHA"]],
    }
    hits, asked = search(
        Searxng("https://search.test/x/search?engines=a&format=html"), lambda *_: reply, Query.parse("a")
    )
    assert hits == [Hit("https://a.test/")]
    assert asked == [f"https://search.test/x/search?language=en&engines=a&format=json&q=a&pageno={n}" for n in (1, 2)]
