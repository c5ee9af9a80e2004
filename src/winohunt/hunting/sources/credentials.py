"""A source's credentials. They are read when a crawl starts, and never become part of the settings."""

import base64
import os
import re
import sys

from winohunt.errors import InputError
from winohunt.hunting.sources.addresses import origin_of


def variable_for(address: str) -> str:
    """The environment variable for a host. In lower case, it is the id of the Airflow connection."""
    return "WINOHUNT_AUTH_" + re.sub(r"\W", "_", origin_of(address).host).upper()


def authorization(address: str) -> str | None:
    """The `Authorization` header for a source: Basic for `user:password`, and Bearer for a token."""
    variable = variable_for(address)
    secret = os.environ.get(variable, "").strip() or _from_airflow(variable.lower())
    if ":" in secret:
        return f"Basic {base64.b64encode(secret.encode()).decode()}"
    if not re.fullmatch(r"[!-~]*", secret):
        raise InputError(f"{variable} holds spaces or other than ASCII; set it to a token, or to user:password")
    return f"Bearer {secret}" if secret else None


def _from_airflow(connection_id: str) -> str:
    # Stages never import Airflow, so its connections are consulted only in a process that has already loaded it.
    if (sdk := sys.modules.get("airflow.sdk")) is None:
        return ""
    try:
        connection = sdk.Connection.get(connection_id)
    except sys.modules["airflow.sdk.exceptions"].AirflowNotFoundException:
        return ""
    password = connection.password or ""
    return f"{connection.login}:{password}" if connection.login else password
