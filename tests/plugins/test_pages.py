"""The plugin on a real API server."""

import json
import subprocess
import sys
from contextlib import suppress

import httpx
import pytest
from selenium.webdriver import Keys
from tests.operators.remote import eventually, free_ports
from tests.results.support import SCRIPT

from winohunt.pipeline.embedded_airflow import airflow_environment

pytestmark = pytest.mark.services

AIRFLOW = [sys.executable, "-P", "-m", "airflow"]
LOGIN = {"username": "reader", "password": "only for this test"}
# Asked of a child, since importing Airflow writes to its home.
LIST_ROUTES = "from winohunt.plugins.pages import app; print(*(route.path for route in app.routes))"


@pytest.fixture(scope="module")
def environment(full_lake, tmp_path_factory):
    home, (port,) = tmp_path_factory.mktemp("airflow"), free_ports(1)
    (home / "simple_auth_manager_passwords.json.generated").write_text(json.dumps(dict([LOGIN.values()])))
    return airflow_environment(home) | {
        "WINOHUNT_LAKE": str(full_lake),
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS": "reader:viewer",
        "AIRFLOW__API__HOST": "127.0.0.1",
        "AIRFLOW__API__PORT": str(port),
    }


@pytest.fixture(scope="module")
def url(environment):
    def is_up():
        assert server.poll() is None, "the API server ended"
        with suppress(httpx.TransportError):
            return httpx.get(f"{address}/api/v2/version", trust_env=False).is_success

    address = f"http://127.0.0.1:{environment['AIRFLOW__API__PORT']}"
    subprocess.run([*AIRFLOW, "db", "migrate"], env=environment, check=True)
    with subprocess.Popen([*AIRFLOW, "api-server"], env=environment) as server:
        try:
            eventually(is_up, "the API server")
            yield address
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def get(url):
    def get(path, token=None, **parameters):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.get(f"{url}/winohunt{path}", params=parameters, headers=headers, trust_env=False, timeout=120)

    return get


@pytest.fixture(scope="module")
def token(url):
    return httpx.post(f"{url}/auth/token", json=LOGIN, trust_env=False, timeout=120).json()["access_token"]


def test_each_route_refuses_without_a_login_and_serves_with_one(lake, environment, get, token):
    done = subprocess.run([sys.executable, "-P", "-c", LIST_ROUTES], env=environment, check=True, capture_output=True)
    routes = done.stdout.decode().splitlines()[-1].split()
    assert routes == ["/", "/explanation", "/report.html"]
    for route in routes:
        assert get(route, position=0).status_code == 401
        assert get(route, "not-a-token", position=0).status_code in (401, 403)
        assert get(route, token, position=0).status_code == 200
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
    beyond = get("/explanation", token, position=12)
    assert (beyond.status_code, "from 0 to 11" in beyond.text) == (404, True)


def test_a_user_logs_in_and_reads_an_explanation_inside_airflow_s_ui(browser, lake, url):
    browser.get(url)
    browser.one("input[name=username]").send_keys(LOGIN["username"])
    browser.one("input[name=password]").send_keys(LOGIN["password"], Keys.ENTER)
    browser.one("a[href$='plugin/winohunt']").click()
    browser.switch_to.frame(browser.one("iframe"))
    browser.one(f"#versions a[href$='{lake.id('odd/hunted')}']").click()
    browser.one(f"[data-version='{lake.id('odd/hunted')}'] .problem summary").click()
    assert SCRIPT in browser.one(".explanation").text
