"""Needs Debian's packages: mediawiki, php-cli, php-sqlite3 and searx."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest
import yaml

from winohunt.hunting.query import Query
from winohunt.winograd.psl.settings import Psl

pytestmark = pytest.mark.services

MEDIAWIKI = Path("/usr/share/mediawiki")
SEARX_SETTINGS = Path("/usr/share/doc/searx/examples/settings.yml")
PAGES, TEXTS_A_PAGE = 100, 25
LICENCE, TOKEN = "For testing only", "open-sesame"
# Wikipedia's layout, and like Wikipedia it keeps robots away from /w/, where its API is.
ROUTER = """<?php
$path = parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH);
$line = $_SERVER['REQUEST_URI'] . ' ' . ($_SERVER['HTTP_AUTHORIZATION'] ?? '');
file_put_contents(__DIR__ . '/requests.log', "$line\\n", FILE_APPEND);
if ($path === '/robots.txt') {
    echo "User-agent: *\\nDisallow: /w/\\nDisallow: /wiki/Special:\\n";
} elseif ($path === '/w/api.php' || str_starts_with($path, '/wiki/')) {
    require $path === '/w/api.php' ? 'api.php' : 'index.php';
} else {
    http_response_code(404);
}
"""
PROBLEMS = [
    ("Nora gave Edith a scarf because [she] wanted to help.", "Nora", "Edith"),
    ("Felix helped Oscar because [he] was struggling.", "Felix", "Oscar"),
    ("Ida sold Greta a bicycle because [she] wanted money.", "Ida", "Greta"),
    ("Hugo made Martin a cake because [he] wanted to celebrate.", "Hugo", "Martin"),
    ("Vera gave Agnes a coat because [she] was cold.", "Vera", "Agnes"),
    ("Otto took Linus to the lake because [he] wanted to swim.", "Otto", "Linus"),
]
# Every rule counts and any lead is a vote, so that the votes do not depend on what was fitted.
EVEN_WEIGHTS = ["psl.margin=0", *(f"psl.{name}=1" for name in Psl.model_fields if name.startswith(("w_", "cue_")))]
HELPED = Query.parse("* helped * because *")


@dataclass
class Wiki:
    url: str
    log: Path
    pages: dict

    def requests(self):
        return self.log.read_text().splitlines() if self.log.exists() else []

    def holds(self, address, text):
        return text in " ".join(self.pages[address.removeprefix(f"{self.url}/wiki/")].split())


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(command, port, folder, **options):
    with (
        (folder / "server.log").open("w") as log,
        subprocess.Popen(command, stdout=log, stderr=log, **options) as server,
    ):
        try:
            deadline = time.monotonic() + 90
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert server.poll() is None and time.monotonic() < deadline, (folder / "server.log").read_text()
                time.sleep(0.2)
            yield
        finally:
            server.kill()


@pytest.fixture(scope="module")
def wiki(tmp_path_factory, shared_data):
    if not MEDIAWIKI.is_dir():
        pytest.skip("MediaWiki is not installed")
    folder, port = tmp_path_factory.mktemp("wiki"), free_port()
    url, settings = f"http://127.0.0.1:{port}", folder / "LocalSettings.php"
    environment = {**os.environ, "MW_CONFIG_FILE": str(settings)}

    def maintain(script, *arguments):
        command = ["php", MEDIAWIKI / "maintenance" / script, *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    places = f"--dbpath={folder}", f"--confpath={folder}", f"--server={url}", "--scriptpath=/w"
    maintain("install.php", "--dbtype=sqlite", *places, "--skins=Vector", "--pass=only-on-loopback", "Stories", "Admin")
    with settings.open("a") as file:
        file.write(f"$wgArticlePath = '/wiki/$1'; $wgRightsText = '{LICENCE}'; $wgCacheDirectory = '{folder}/cache';\n")
        file.write("$wgJobRunRate = 0; $wgPingback = false;\n")
    texts = [
        line for line in (shared_data / "corpora" / "socialiqa.txt").read_text().splitlines() if " because " in line
    ]
    pages = {f"Stories_{number}": "\n\n".join(texts[number::PAGES][:TEXTS_A_PAGE]) for number in range(PAGES)}
    for title, text in pages.items():
        (folder / f"{title}.txt").write_text(text)
    maintain("importTextFiles.php", *(folder / f"{title}.txt" for title in pages))
    (folder / "router.php").write_text(ROUTER)
    command = ["php", "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{port}", folder / "router.php"]
    with serving(command, port, folder, cwd=MEDIAWIKI, env=environment):
        yield Wiki(url, folder / "requests.log", pages)


@pytest.fixture
def searx(wiki, tmp_path):
    if not SEARX_SETTINGS.is_file():
        pytest.skip("searx is not installed")
    settings, port = yaml.safe_load(SEARX_SETTINGS.read_text()), free_port()
    settings["server"] |= {"port": port, "bind_address": "127.0.0.1", "secret_key": "only-on-loopback"}
    engine = {"base_url": f"{wiki.url}/", "search_type": "text", "number_of_results": 4, "enable_http": True}
    settings["engines"] = [
        {"name": "wiki", "engine": "mediawiki", "shortcut": "w", "categories": "general", "timeout": 30, **engine}
    ]
    (tmp_path / "settings.yml").write_text(yaml.safe_dump(settings))
    with serving(["/usr/bin/searx-run"], port, tmp_path, env={"SEARX_SETTINGS_PATH": str(tmp_path / "settings.yml")}):
        yield f"http://127.0.0.1:{port}"


@pytest.fixture
def run(tmp_path):
    problems = tmp_path / "problems.jsonl"
    problems.write_text("".join(json.dumps({"text": text, "candidates": names}) + "\n" for text, *names in PROBLEMS))

    def run(source, *options):
        settings = f'hunt.sources=["{source}"]', "hunt.contact=me@example.org", "hunt.delay=0", *EVEN_WEIGHTS
        command = [sys.executable, "-m", "winohunt", "run", problems, "--experiment", "fast", "--json", *options]
        command += ["--lake", tmp_path / "lake", *(f"--set={each}" for each in settings)]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)

    return run


def test_a_real_wiki_serves_a_whole_run_whose_votes_cite_its_pages(wiki, run, tmp_path, monkeypatch):
    monkeypatch.setenv("AIRFLOW_CONN_WINOHUNT_AUTH_127_0_0_1", json.dumps({"conn_type": "http", "password": TOKEN}))
    earlier, done = len(wiki.requests()), run(f"mediawiki:{wiki.url}")
    assert done.returncode == 0, done.stderr
    first = json.loads(done.stdout)
    snippets, groundings, predictions, searches = (
        pd.read_parquet(Path(first["path"], f"{name}.parquet"))
        for name in ("snippets", "groundings", "predictions", "searches")
    )
    assert searches["error"].isna().all()
    assert all(map(wiki.holds, snippets["address"], snippets["text"]))
    assert set(snippets["licence"]) == {LICENCE} and snippets["fetched_at"].notna().all()
    voted = set(predictions.loc[predictions["knowledge_answer"].notna(), "problem_id"])
    cited = groundings.dropna(subset="text_id").merge(snippets, on=["problem_id", "text_id"])
    assert voted and set(cited["problem_id"]) == voted

    asked = wiki.requests()
    assert all(line.endswith(f" Bearer {TOKEN}") for line in asked[earlier:])
    log = Path(re.search("its log is (.+)", done.stderr)[1])
    written = [path.read_bytes() for path in (log, *(tmp_path / "lake").rglob("*")) if path.is_file()]
    assert not [each for each in (*written, (done.stdout + done.stderr).encode()) if TOKEN.encode() in each]

    assert json.loads(run(f"mediawiki:{wiki.url}", "--no-airflow").stdout)["version"] == first["version"]
    assert wiki.requests() == asked


def test_a_source_that_fails_fails_the_run_on_airflow_and_nothing_is_published(wiki, run, tmp_path):
    (scores := tmp_path / "scores.csv").write_text(
        "position,score_0,score_1\n" + "".join(f"{n},-1,-2\n" for n in range(6))
    )
    done = run(f"searxng:{wiki.url}", f"--set=lm.scores={scores}")
    assert done.returncode == 1
    assert re.search(r"stage 'snippets' failed: (\d+) of \1 queries failed .* answered 404", done.stderr), done.stderr
    assert not list((tmp_path / "lake").glob("versions/*")) and not list((tmp_path / "lake").glob("latest/*"))


def test_a_real_wiki_is_paged_and_its_pages_can_be_crawled_as_a_site(wiki, hunter):
    (searched,) = hunter(f"mediawiki:{wiki.url}/wiki/Main_Page", results=15).search((HELPED,))
    assert len({found.address for found in searched.found}) > 10, searched.error
    assert all(wiki.holds(found.address, found.text) and found.title.startswith("Stories ") for found in searched.found)

    page = searched.found[0].address
    (crawled,) = hunter(f"site:{page}", site_pages=5).search((HELPED,), is_direct=True)
    assert searched.found[0].text in [found.text for found in crawled.found]
    assert not [path for path in wiki.requests() if path.startswith(("/w/index", "/wiki/Special:"))]


def test_a_real_searx_is_paged_to_ten_results(wiki, searx, hunter):
    earlier = len(wiki.requests())
    found, nothing = sorted(
        hunter(f"searxng:{searx}", private_hosts=(wiki.url,)).search((HELPED, Query.parse("* zzyzx *"))),
        key=lambda searched: searched.query,
    )
    assert sum(path.startswith("/wiki/") for path in wiki.requests()[earlier:]) == 10, found.error
    assert len({each.address for each in found.found}) > 4
    assert all(wiki.holds(each.address, each.text) for each in found.found)
    assert (nothing.found, nothing.error) == ((), None)
