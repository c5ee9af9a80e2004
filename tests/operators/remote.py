"""Drives a real Airflow through its REST API."""

import socket
import time
from contextlib import ExitStack

import httpx

PATIENCE = 900


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def eventually(look, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(2)
    return found


class Remote:
    def __init__(self, url, password):
        # A kept connection may be closed by the server just as it is used again.
        limits = httpx.Limits(max_keepalive_connections=0)
        self._client = httpx.Client(base_url=url, trust_env=False, timeout=120, limits=limits)
        login = self._client.post("/auth/token", json={"username": "admin", "password": password})
        self._client.headers["Authorization"] = f"Bearer {login.raise_for_status().json()['access_token']}"

    def __call__(self, path, body=None):
        response = self._client.request("GET" if body is None else "POST", f"/api/v2/{path}", json=body)
        assert response.is_success, response.text
        return response.json()

    def wait_for_dags(self, *names):
        eventually(lambda: {dag["dag_id"] for dag in self("dags")["dags"]} >= set(names), "the DAGs to be parsed")

    def runs(self, dag):
        return self(f"dags/{dag}/dagRuns?order_by=id")["dag_runs"]

    def tasks(self, run):
        return self(f"{_path(run)}/taskInstances?limit=100")["task_instances"]

    def trigger(self, dag, **conf):
        return self(f"dags/{dag}/dagRuns", {"logical_date": None, "conf": conf})

    def outcome(self, run):
        return eventually(lambda: {self(_path(run))["state"]} & {"success", "failed"}, _path(run)).pop()


def _path(run):
    return f"dags/{run['dag_id']}/dagRuns/{run['dag_run_id']}"
