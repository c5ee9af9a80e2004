import os
import subprocess
import sys

import pytest

from winohunt.errors import InputError
from winohunt.hunting.sources.credentials import authorization


@pytest.mark.parametrize(("secret", "header"), [("ann:pä ss", "Basic YW5uOnDDpCBzcw=="), ("t0ken\n", "Bearer t0ken")])
def test_a_variable_gives_a_hosts_credentials(monkeypatch, secret, header):
    monkeypatch.setenv("WINOHUNT_AUTH_MY_WIKI_TEST", secret)
    assert authorization("https://my-wiki.test:8443/w/") == header


def test_a_token_that_is_no_header_is_refused_and_not_repeated(monkeypatch):
    monkeypatch.setenv("WINOHUNT_AUTH_WIKI_TEST", "open\nsesame")
    with pytest.raises(InputError, match=r"^WINOHUNT_AUTH_WIKI_TEST((?!sesame).)*$"):
        authorization("https://wiki.test/")


def test_under_airflow_a_connection_gives_them(tmp_path):
    code = """
import airflow.sdk
from winohunt.hunting.sources.credentials import authorization
print([authorization(f"https://{host}.test/") for host in ("basic", "token", "other")])
"""
    connections = {
        "AIRFLOW_CONN_WINOHUNT_AUTH_BASIC_TEST": '{"conn_type": "http", "login": "ann", "password": "pass"}',
        "AIRFLOW_CONN_WINOHUNT_AUTH_TOKEN_TEST": '{"conn_type": "http", "password": "t0ken"}',
    }
    environment = {**os.environ, "AIRFLOW_HOME": str(tmp_path), **connections}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert done.stdout.endswith("['Basic YW5uOnBhc3M=', 'Bearer t0ken', None]\n"), done.stderr
