"""Partial downloads, from a small archive of the same form on a loopback server."""

import asyncio
import bz2
import io
import json
import random
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from benchmarks.map_nltk_data import find_spans, read_layout, write_spans

from winohunt.errors import WinohuntError
from winohunt.language import conda, nltk_data
from winohunt.language.nltk_data import fetch_nltk_data, fetch_wordnet

_noise = random.Random(0).randbytes
FILES = {
    "other/first": _noise(250_000),
    "wordnet/data.noun": _noise(150_000),
    "other/second": _noise(600_000),
    "gutenberg/emma.txt": b"Emma " * 50_000 + bytes(300_000),
    **{f"framenet_v17/lu/{n}.xml": b"<s><text>Al  &amp; Bo %d</text><!--%s-->" % (n, _noise(40_000)) for n in range(9)},
    "framenet_v15/lu/old.xml": b"<text>An older release</text>",
    f"framenet_v17/fulltext/{'long' * 40}.xml": b"<text>Al &amp; Bo 3</text><text>The end</text>",
    "other/third": _noise(300_000),
    "wordnet/verb.exc": b"went go\n",
}
EXPECTED = {name: FILES[name] for name in ("wordnet/data.noun", "wordnet/verb.exc", "gutenberg/emma.txt")} | {
    "framenet.txt": "\n".join([*(f"Al & Bo {n}" for n in range(9)), "The end"]).encode()
}


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    with tarfile.open(fileobj=(tar := io.BytesIO()), mode="w") as writer:
        for name, content in FILES.items():
            entry = tarfile.TarInfo(f"lib/corpora/{name}")
            entry.size = len(content)
            writer.addfile(entry, io.BytesIO(content))
    packed = bz2.compress(tar.getvalue(), 1)  # blocks of 100 kB
    layout, path = read_layout(packed), tmp_path_factory.mktemp("spans") / "spans.json"
    write_spans(path, {name: find_spans(packed, layout, each, 150_000) for name, each in nltk_data.PARTS.items()})
    return packed, path


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        body = server.packed[first : last + 1] if server.sends_parts else server.packed
        self.send_response(206 if server.sends_parts else 200)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        if len(server.sent) < server.drops_after:
            server.sent.append(len(body))
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(archive, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.packed, server.sent, server.sends_parts, server.drops_after = archive[0], [], True, 1000
        server.sizes = {
            name: [span["end"] - span["start"] for span in spans]
            for name, spans in json.loads(archive[1].read_text()).items()
        }
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(nltk_data, "SPANS", archive[1])
        monkeypatch.setattr(conda, "_channel_url", lambda: f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_only_the_blocks_that_hold_a_part_are_downloaded_and_only_once(server, tmp_path):
    assert contents(fetch_wordnet()) == {name: each for name, each in EXPECTED.items() if "wordnet" in name}
    assert server.sent == server.sizes["wordnet"] and sum(server.sent) < len(server.packed) / 4
    assert contents(fetch_nltk_data()) == EXPECTED
    assert server.sent == server.sizes["wordnet"] + server.sizes["texts"]
    assert not list(tmp_path.rglob("*.partial"))


def test_a_download_works_inside_a_running_event_loop_as_in_a_notebook(server):
    async def cell():
        return fetch_nltk_data()

    assert contents(asyncio.run(cell())) == EXPECTED


@pytest.mark.parametrize("drops_after", [0, 1, 3, 4])
def test_an_interrupted_download_resumes_where_it_stopped(server, drops_after):
    server.drops_after = drops_after
    with pytest.raises(WinohuntError, match=r"cannot download .* to resume"):
        fetch_nltk_data()
    server.drops_after = 1000
    assert contents(fetch_nltk_data()) == EXPECTED
    assert server.sent == server.sizes["wordnet"] + server.sizes["texts"]


@pytest.mark.parametrize("sends_parts", [True, False])
def test_altered_bytes_are_refused_and_forgotten_whether_or_not_the_server_sends_parts(server, archive, sends_parts):
    server.sends_parts, server.packed = sends_parts, archive[0][:300_000] + b"altered" + archive[0][300_007:]
    with pytest.raises(WinohuntError, match="wrong hash"):
        fetch_nltk_data()
    server.packed, server.sent = archive[0], []
    assert contents(fetch_nltk_data()) == EXPECTED
    assert sends_parts or len(server.sent) == len(nltk_data.PARTS)
