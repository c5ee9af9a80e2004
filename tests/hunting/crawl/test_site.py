import gzip
import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import pairwise

import psutil

from winohunt.hunting.corpora import named_corpora
from winohunt.hunting.query import Query
from winohunt.lake.store import Lake

REFUSED = Query.parse("* refused * because * feared *")


def story(name):
    return f"The {name} refused the parcel because she feared a trick."


def paths(site, crawled):
    return [address.removeprefix(site.url) for address in crawled.fetched_at]


def after(seconds, route):
    return lambda _: time.sleep(seconds) or route


def in_turn(*routes):
    waiting = list(routes)

    def answer(visit):
        route = waiting.pop(0) if len(waiting) > 1 else waiting[0]
        return route(visit) if callable(route) else route

    return answer


def test_a_misbehaving_site_loses_no_good_page_and_is_treated_politely(site, start_site, hunter, lake):
    neighbour = start_site()
    rules = b"User-agent: *\nDisallow: /\n\nUser-agent: winohunt\nDisallow: /private\nCrawl-delay: 0.1\n"
    french = "The café owner refused the crème brûlée because she feared it was déjà vu for her clientèle."
    good = {
        "/plain": site.page(story("clerk")),
        "/busy": in_turn((429, {"Retry-After": "1"}, b""), site.page(story("baker"))),
        "/flaky": in_turn((500, {}, b""), site.page(story("porter"))),
        "/stalls-once": in_turn(after(60, (200, {}, b"")), site.page(story("nurse"))),
        "/latin": site.page(french, encoding="latin-1"),
        "/mislabelled": (200, {"Content-Type": "text/html; charset=latin-1"}, site.page(story("señora"))[2]),
        "/packed": (200, {"Content-Encoding": "gzip"}, gzip.compress(site.page(story("cook"))[2])),
        "/notes.txt": (200, {"Content-Type": "text/plain"}, story("judge").replace(" she", "\nshe").encode()),
        "/moved": (301, {"Location": "/new#top"}, b""),
    }
    bomb = gzip.compress(b"<html>" + b" " * 11_000_000)
    bad = {
        **{f"/private/{number}": site.page(story("spy")) for number in range(10)},
        "/into-private": (302, {"Location": "/private/0"}, b""),
        "/loop": (302, {"Location": "/loop-back"}, b""),
        "/huge": (200, {}, site.page(story("giant"))[2] + b" " * 11_000_000),
        "/bomb": (200, {"Content-Encoding": "gzip"}, bomb),
        "/bomb-file": (200, {}, bomb),
        "/binary": (200, {"Content-Type": "application/octet-stream"}, bytes(range(256))),
        "/unlisted": site.page(story("hermit"), head='<meta name="robots" content="NOINDEX">'),
        "/away": (302, {"Location": neighbour.url}, b""),
        "/broken": (500, {}, b""),
        "/stalls": after(60, site.page(story("snail"))),
    }
    site.routes = {
        **good,
        **bad,
        "/": site.page(story("host"), links=[*bad, "/gone", *good, "http://[bad", "mailto:me@example.org"]),
        "/new": site.page(story("mover")),
        "/loop-back": (302, {"Location": "/loop"}, b""),
        "/robots.txt": after(0.4, (200, {}, rules)),
    }
    (searched,) = hunter(f"site:{site.url}", timeout=2, results=20).search((REFUSED,), is_direct=True)

    names = "host", "clerk", "baker", "porter", "nurse", "señora", "cook", "judge", "mover"
    assert {found.text for found in searched.found} == {french, *map(story, names)}
    assert all(found.fetched_at and found.address.startswith(site.url) for found in searched.found)
    assert not searched.is_failed
    assert searched.error.startswith(f"2 of 31 pages could not be fetched, such as {site.url}/broken")
    assert not neighbour.log and not [path for path in site.paths if path.startswith("/private")]
    assert min(later.at - earlier.at for earlier, later in pairwise(site.log)) >= 0.1
    busy = site.paths.index("/busy")
    assert site.log[busy + 1].at - site.log[busy].at >= 1
    assert all("(me@example.org)" in visit.headers["User-Agent"] for visit in site.log)
    assert [corpus.passages for corpus in named_corpora(lake)] == [10]

    site.log.clear()
    site.routes |= {"/broken": site.page(story("smith")), "/stalls": site.page(story("snail"))}
    mended = hunter(f"site:{site.url}").crawl_site(f"site:{site.url}")
    first, *together = site.paths
    assert (first, sorted(together)) == ("/robots.txt", ["/broken", "/stalls"])
    assert (mended.error, len(mended.fetched_at)) == (None, 12)

    site.log.clear()
    assert hunter(f"site:{site.url}").crawl_site(f"site:{site.url}") == mended
    assert not site.log


def test_limits_cut_the_same_pages_whichever_arrives_first(site, hunter):
    links = {"": "a b ../outside c.pdf skipped", "a": "a1 a2", "b": "b1 b2", "a1": "deep"}
    for name in ("", "a", "b", "a1", "a2", "b1", "b2", "deep", "skipped"):
        site.routes[f"/docs/{name}"] = site.page(story(f"clerk {name}"), links=links.get(name, "").split())
    site.routes |= {"/docs": (301, {"Location": "/docs/"}, b""), "/docs/a": after(0.3, site.routes["/docs/a"])}
    source = f"site:{site.url}/docs"
    crawled = hunter(source, site_pages=6, exclude=("skipped",)).crawl_site(source)
    assert paths(site, crawled) == [f"/docs/{name}" for name in ("", "a", "b", "a1", "a2", "b1")]
    assert sorted(site.paths) == sorted(["/robots.txt", "/docs", *paths(site, crawled)])
    assert paths(site, hunter(source, site_depth=1).crawl_site(source)) == [
        f"/docs/{name}" for name in ("", "a", "b", "skipped")
    ]


def test_a_sitemap_index_gives_just_the_pages_that_it_lists(site, start_site, hunter):
    def sitemap(root, tag, *urls):
        entries = "".join(f"<{tag}><loc> {url} </loc></{tag}>" for url in urls)
        return f'\n<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'

    neighbour, xml = start_site(), {"Content-Type": "application/xml"}
    parts = (f"{site.url}/{name}" for name in ("one.xml.gz", "maps/all.xml", "two.xml"))
    site.routes = {
        "/maps/all.xml": (200, xml, sitemap("sitemapindex", "sitemap", *parts).encode()),
        "/one.xml.gz": (200, {}, gzip.compress(sitemap("urlset", "url", f"{site.url}/a", neighbour.url).encode())),
        "/two.xml": (200, xml, sitemap("urlset", "url", *(f"{site.url}/{name}" for name in "abc")).encode()),
        **{f"/{name}": site.page(story(f"clerk {name}"), links=["/z"]) for name in "abcz"},
    }
    source = f"site:{site.url}/maps/all.xml"
    assert paths(site, hunter(source, site_pages=3).crawl_site(source)) == ["/a", "/b", "/c"]
    assert not neighbour.log


def test_sitemaps_of_text_or_of_up_to_50_mb_are_read_and_one_that_is_refused_is_reported(site, hunter, lake):
    def xml(name, megabytes):
        padding = (b"<!--" + b" " * 999_993 + b"-->") * megabytes
        return b"<urlset>%s<url><loc>%s/%s</loc></url></urlset>" % (padding, site.url.encode(), name)

    parts = {
        "/large.xml": (200, {"Content-Type": "application/xml"}, xml(b"a", 11)),
        "/large.xml.gz": (200, {}, gzip.compress(xml(b"b", 52), 1)),
        "/encoded.xml": (200, {"Content-Encoding": "gzip"}, gzip.compress(xml(b"c", 11), 1)),
        "/list.txt": (200, {"Content-Type": "text/plain"}, f"\ufeff{site.url}/d\r\n\r\n{site.url}/huge\r\n".encode()),
        "/list.txt.gz": (200, {"Content-Type": "application/gzip"}, gzip.compress(f"{site.url}/e".encode())),
        "/too-large.xml.gz": (200, {}, gzip.compress(xml(b"f", 53), 1)),
    }
    index = "".join(f"<sitemap><loc>{site.url}{path}</loc></sitemap>" for path in parts)
    site.routes = {
        **parts,
        **{f"/{name}": site.page(story(f"clerk {name}")) for name in "abcdef"},
        "/huge": (200, {}, site.page(story("giant"))[2] + b" " * 11_000_000),
        "/all.xml": (200, {}, f"<sitemapindex>{index}</sitemapindex>".encode()),
    }
    source = f"site:{site.url}/all.xml"
    crawled = hunter(source).crawl_site(source)
    assert paths(site, crawled) == ["/a", "/b", "/c", "/d", "/e"]
    assert f"the sitemap {site.url}/too-large.xml.gz: it is larger than 52,428,800 bytes" in crawled.error
    assert [corpus.passages for corpus in named_corpora(lake)] == [5]


def test_directives_addressed_to_winohunt_are_obeyed_and_a_socks_proxy_is_ignored(site, hunter, monkeypatch):
    for name in ("all_proxy", "http_proxy"):
        monkeypatch.setenv(name, site.url.replace("http", "socks5"))
    pages = {
        "/meta": site.page(story("hermit"), head='<meta name="WinoHunt" content="noindex">'),
        "/header": (200, {"X-Robots-Tag": "winohunt: noindex"}, site.page(story("monk"))[2]),
        "/text": (200, {"Content-Type": "text/plain", "X-Robots-Tag": "noindex"}, story("nun").encode()),
        "/other": (200, {"X-Robots-Tag": "otherbot: nofollow, noindex"}, site.page(story("clerk"))[2]),
    }
    site.routes = {**pages, "/": site.page(story("host"), links=pages)}
    assert paths(site, hunter(f"site:{site.url}").crawl_site(f"site:{site.url}")) == ["/", "/other"]


def test_a_site_whose_robots_file_fails_is_not_crawled(site, hunter, lake):
    site.routes = {"/robots.txt": (503, {"Retry-After": "3600"}, b""), "/": site.page(story("clerk"))}
    (searched,) = hunter(f"site:{site.url}").search((REFUSED,))
    assert searched.is_failed and "robots.txt: the host asks for a wait" in searched.error
    assert site.paths == ["/robots.txt"]
    assert not named_corpora(lake)


def test_a_killed_crawl_resumes_to_the_same_corpus(site, hunter, lake, tmp_path):
    halfway, killed = threading.Event(), threading.Event()

    def page(visit):
        if len(site.log) > 60:
            halfway.set()
            killed.wait(120)
        return site.page(story(f"clerk {visit.path}"), links=range(120) if visit.path == "/" else ())

    site.routes = dict.fromkeys(("/", *(f"/{number}" for number in range(120))), page)
    source = f"site:{site.url}"
    code = f"""
from winohunt.hunting.crawl.hunter import Hunt, Hunter, Lake
hunt = Hunt(sources=[{source!r}], contact="me@example.org", delay=0.005, timeout=600)
Hunter(hunt, {{}}, Lake({lake.location!r})).crawl_site({source!r})
"""
    with subprocess.Popen([sys.executable, "-c", code]) as parent:
        assert halfway.wait(120)
        (spider,) = psutil.Process(parent.pid).children()
        statuses = {each.status for each in spider.net_connections()}
        parent.kill()
    assert "ESTABLISHED" in statuses and "LISTEN" not in statuses
    with suppress(psutil.NoSuchProcess):  # the crawl ends with its parent, long before its request would time out
        deadline = time.monotonic() + 60
        while spider.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.05)
    killed.set()

    resumed = hunter(source).crawl_site(source)
    assert len(site.log) - len(set(site.paths)) <= 17  # robots.txt, and the pages that were under way
    clean = hunter(source, lake=Lake(tmp_path / "clean")).crawl_site(source)
    assert resumed.corpus == clean.corpus
    assert len(resumed.fetched_at) == 121
