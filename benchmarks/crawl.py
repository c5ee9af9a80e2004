"""Crawls a loopback site with `site:` and with a bare Scrapy spider, and compares their rates and memory.

Both extract the same main text and follow the same links, 8 requests at a time. winohunt also obeys robots.txt, guards
each address, keeps each response in the lake, cuts passages and stores the corpus. Times include start-up.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

LINKS_A_PAGE = 20
WORDS = [
    f"{start}{middle}{end}" for start in "bcdfglmprst" for middle in ("a", "ee", "i", "oo") for end in ("n", "ck", "st")
]


def page(number: int, pages: int) -> bytes:
    """About 500 words of main text, between a menu that all pages share and links to the page's children."""
    draw = random.Random(number)
    sentences = (f"The {' '.join(draw.choices(WORDS, k=draw.randint(8, 18)))}." for _ in range(36))
    text = "".join(f"<p>{' '.join(paragraph)}</p>" for paragraph in zip(*[sentences] * 3, strict=True))
    children = range(number * LINKS_A_PAGE + 1, min(pages, (number + 1) * LINKS_A_PAGE + 1))
    menu, more = ("".join(f'<a href="/{each}">Page {each}</a>' for each in links) for links in (range(10), children))
    body = f"<nav>{menu}</nav><article><h1>Page {number}</h1>{text}</article><footer>{more}</footer>"
    return f"<!doctype html><html><head><title>Page {number}</title></head><body>{body}</body></html>".encode()


def serve(pages: int) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            body = page(int(self.path[1:]), pages) if self.path[1:].isdigit() else b""
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    server = Server(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def crawl_bare(url: str, pages: int, folder: Path) -> int:
    import scrapy
    import trafilatura
    from scrapy.crawler import AsyncCrawlerProcess
    from trafilatura.settings import Extractor

    options = Extractor(fast=True, comments=False)
    options.min_extracted_size = 20

    class Bare(scrapy.Spider):
        name = "bare"

        async def start(self) -> Any:
            yield scrapy.Request(url)

        def parse(self, response: Any) -> Iterator[Any]:
            tree = trafilatura.load_html(response.text)
            yield from response.follow_all(tree.xpath("//a/@href"))
            yield {"address": response.url, "text": trafilatura.extract(tree, options=options)}

    items = folder / "items.jsonl"
    ports = {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
    process = AsyncCrawlerProcess({"LOG_LEVEL": "ERROR", "FEEDS": {items: {"format": "jsonlines"}}, **ports})
    process.crawl(Bare)
    process.start()
    with items.open() as lines:
        return sum(bool(json.loads(line)["text"]) for line in lines)


def crawl_winohunt(url: str, pages: int, folder: Path) -> int:
    from winohunt.hunting.crawl.hunter import Hunter
    from winohunt.hunting.settings import Hunt
    from winohunt.lake.store import Lake

    source = f"site:{url}"
    hunt = Hunt(sources=(source,), contact="me@example.org", delay=0, budget=2 * pages, site_pages=pages, site_depth=9)
    return len(Hunter(hunt, {}, Lake(folder)).crawl_site(source).fetched_at)


CRAWLERS = {"bare": crawl_bare, "winohunt": crawl_winohunt}


def work(name: str, url: str, pages: int) -> None:
    """Crawl in this process, and print the CPU seconds and the peak megabytes of it and its child."""
    with tempfile.TemporaryDirectory() as folder:
        crawled = CRAWLERS[name](url, pages, Path(folder))
        own, child = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        ended = time.monotonic()
    if crawled != pages:
        sys.exit(f"{name} crawled {crawled} of {pages} pages")
    print(
        ended, sum(each.ru_utime + each.ru_stime for each in (own, child)), own.ru_maxrss / 1024, child.ru_maxrss / 1024
    )


def measure(name: str, pages: int) -> tuple[float, float]:
    server, started = serve(pages), time.monotonic()
    command = [
        sys.executable,
        __file__,
        "--pages",
        str(pages),
        "--work",
        name,
        f"http://127.0.0.1:{server.server_port}/0",
    ]
    ended, cpu, own, child = map(float, subprocess.check_output(command).split())
    server.shutdown()
    wall = ended - started
    memory = f"spider {child:.0f} MB, parent {own:.0f} MB" if name == "winohunt" else f"spider {own:.0f} MB"
    print(
        f"{name:<9}{pages:>7,} pages {wall:7.1f} s {pages / wall:6.0f} a second {cpu:7.1f} CPU s   {memory}", flush=True
    )
    return wall, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=2000, help="pages for the comparison")
    parser.add_argument("--rounds", type=int, default=3, help="the best of this many rounds counts")
    parser.add_argument("--large", type=int, default=20_000, help="pages for the memory run; 0 leaves it out")
    parser.add_argument("--work", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.work:
        work(*arguments.work, arguments.pages)
        return
    rounds = [{name: measure(name, arguments.pages) for name in CRAWLERS} for _ in range(arguments.rounds)]
    for place, clock in enumerate(("wall", "CPU")):
        best = {name: min(each[name][place] for each in rounds) for name in CRAWLERS}
        print(f"rate by {clock} time: {best['bare'] / best['winohunt']:.0%} of the bare spider's")
    if arguments.large:
        measure("winohunt", arguments.large)


if __name__ == "__main__":
    main()
