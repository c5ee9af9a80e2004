"""The plugin in the Airflow that `winohunt up` starts."""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from selenium.webdriver import Keys
from tests.operators.remote import Remote, eventually, free_ports
from tests.pipeline.support import Desk
from tests.results.support import SCRIPT

from winohunt.pipeline.embedded_airflow import airflow_environment

pytestmark = pytest.mark.services

DAG = "winohunt_winograd"
# Asked of a child, since importing Airflow writes to its home.
LIST_ROUTES = "from winohunt.plugins.pages import app; print(*(route.path for route in app.routes))"


@dataclass
class Server:
    url: str
    password: str
    folder: Path


@pytest.fixture(scope="module")
def server(full_lake, tmp_path_factory):
    folder, (port,) = tmp_path_factory.mktemp("airflow"), free_ports(1)
    shutil.copytree(full_lake, folder / "lake")
    command = [sys.executable, "-m", "winohunt", "up", "--home", "home", "--lake", "lake", "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            url, _, password = (process.stdout.readline().split()[-1] for _ in range(3))
            yield Server(url, password, folder)
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def get(server):
    def get(path, token=None, **parameters):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        address = f"{server.url}/winohunt{path}"
        return httpx.get(
            address, params=parameters, headers=headers, trust_env=False, timeout=120, follow_redirects=True
        )

    return get


@pytest.fixture(scope="module")
def token(server):
    login = {"username": "admin", "password": server.password}
    return httpx.post(f"{server.url}/auth/token", json=login, trust_env=False, timeout=120).json()["access_token"]


def log_in(browser, server, path):
    """Asks for `path` with no login, and fills in the form to which that leads."""
    browser.switch_to.default_content()
    browser.execute_cdp_cmd("Network.clearBrowserCookies", {})
    browser.get(server.url + path)
    browser.one("input[name=username]").send_keys("admin")
    browser.one("input[name=password]").send_keys(server.password, Keys.ENTER)
    browser.wait(lambda: "/auth/" not in browser.current_url)


def test_each_route_refuses_without_a_login_and_serves_with_one(server, get, token):
    environment = airflow_environment(server.folder / "home")
    done = subprocess.run([sys.executable, "-P", "-c", LIST_ROUTES], env=environment, check=True, capture_output=True)
    routes = done.stdout.decode().splitlines()[-1].split()
    assert routes == ["/", "/explanation", "/report.html"]
    for route in routes:
        assert get(route, position=0).status_code == 401
        assert get(route, "not-a-token", position=0).status_code in (401, 403)
        served = get(route, token, position=0)
        assert (served.status_code, served.headers["Cache-Control"]) == (200, "no-store")
    assert {get(path).status_code for path in ("/docs", "/redoc", "/openapi.json")} == {404}


def test_the_routes_give_what_the_commands_give(lake, get, token, tmp_path):
    for name in ("odd/hunted", "comve-a/first"):
        lake("report", "--version", name, "--output", tmp_path / "report.html")
        assert get("/report.html", token, version=name).content == (tmp_path / "report.html").read_bytes()
        served = get("/explanation", token, version=name, position=1).json()
        told = lake("explain", "1", "--version", name, "--json").json
        assert all(served[part] == told[part] for part in ("problem_id", "answer", "summary"))


def test_an_unknown_version_or_position_gets_the_nearest_as_text(get, token):
    unknown = get("/", token, version=f"odd/hunted{SCRIPT}")
    assert (unknown.status_code, "(odd/hunted)" in unknown.text, "<script" in unknown.text) == (404, True, False)
    beyond = get("/explanation", token, version="sample/fast", position=12)
    assert (beyond.status_code, "from 0 to 11" in beyond.text) == (404, True)


def test_every_component_is_healthy(server):
    health = Remote(server.url, server.password)("monitor/health")
    assert {part["status"] for part in health.values()} == {"healthy"} and "triggerer" in health


def test_a_link_leads_through_the_login_to_its_problem_and_back_shows_nothing_after_a_logout(browser, lake, server):
    log_in(browser, server, "/winohunt?version=odd/hunted#problem-0")
    assert SCRIPT in browser.one("#problem-0 .explanation").text
    assert browser.one(".permalink").get_attribute("href").endswith(f"/?version={lake.id('odd/hunted')}#problem-0")
    browser.get(f"{server.url}/api/v2/auth/logout")
    browser.one("input[name=username]")
    browser.back()
    browser.wait(lambda: "next=" in browser.current_url)
    assert browser.all(".problem") == []


def test_a_run_from_the_form_reaches_its_report_and_a_wrong_parameter_is_named(browser, server):
    def trigger(**fields):
        count = len(airflow.runs(DAG))
        browser.get(f"{server.url}/dags/{DAG}")
        browser.one("[data-testid=trigger-dag-button]:enabled").click()
        for name, value in fields.items():
            field = browser.one(f"#element_{name}")
            browser.wait(field.is_displayed)
            field.send_keys(Keys.CONTROL, "a")
            # Pasted, because on a busy machine the form loses keys that are typed quickly.
            browser.execute_cdp_cmd("Input.insertText", {"text": value})
            field.send_keys(Keys.TAB)
        browser.one("[data-testid=trigger-dag-submit]:enabled").click()
        (run,) = eventually(lambda: airflow.runs(DAG)[count:], "the run")
        browser.get("about:blank")  # the UI polls the server, which slows the run
        return run, airflow.outcome(run)

    airflow, desk = Remote(server.url, server.password), Desk(server.folder)
    airflow.wait_for_dags(DAG)
    log_in(browser, server, "/")
    given = {"problems": desk.problems(3, wrong=[1]), "experiment": str(server.folder / "cheap.toml")}
    run, outcome = trigger(**given, set="hunt.reslts=3")
    log = str(airflow(f"dags/{DAG}/dagRuns/{run['dag_run_id']}/taskInstances/problems/logs/1"))
    assert (outcome, "hunt.reslts" in log, "did you mean" in log) == ("failed", True, True)

    assert trigger(**given)[1] == "success"
    browser.get(server.url)
    browser.one("a[href$='plugin/winohunt']").click()
    browser.switch_to.frame(browser.one("iframe"))
    browser.one(f"[data-version='{desk.latest()}'] #problem-1 summary").click()
    assert "✗ wrong" in browser.one(".explanation").text
    assert "2 of 3" in browser.one(".tiles").text
    browser.switch_to.default_content()
    browser.wait(lambda: browser.current_url.endswith(f"?version={desk.latest()}#problem-1"))
    browser.refresh()
    browser.switch_to.frame(browser.one("iframe"))
    assert "bay 1" in browser.one("#problem-1 .explanation").text
