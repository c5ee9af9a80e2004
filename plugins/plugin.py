"""Puts the report in Airflow's UI. The entry point `airflow.plugins` names this class."""

from typing import TYPE_CHECKING

from airflow.plugins_manager import AirflowPlugin

if TYPE_CHECKING:
    from starlette.types import Receive, Scope, Send


class _Pages:
    """Every Airflow process loads its plugins, so what only the API server needs is imported at the first request."""

    async def __call__(self, scope: "Scope", receive: "Receive", send: "Send") -> None:
        from winohunt.plugins.pages import app

        await app(scope, receive, send)


class WinohuntPlugin(AirflowPlugin):
    name = "winohunt"
    fastapi_apps = [{"name": "winohunt", "app": _Pages(), "url_prefix": "/winohunt"}]  # noqa: RUF012
    external_views = [  # noqa: RUF012
        {"name": "winohunt", "href": "winohunt/", "destination": "nav", "url_route": "winohunt"}
    ]
