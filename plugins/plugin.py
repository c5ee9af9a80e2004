"""Puts the report in Airflow's UI. The entry point `airflow.plugins` names the class `WinohuntPlugin`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from airflow.plugins_manager import AirflowPlugin

if TYPE_CHECKING:
    from starlette.types import ASGIApp, Receive, Scope, Send

_PREFIX = "/winohunt"


class _Pages:
    """Imports the routes at the first request. Every Airflow process loads plugins, but only one serves pages."""

    async def __call__(self, scope: "Scope", receive: "Receive", send: "Send") -> None:
        from winohunt.plugins.pages import app

        await app(scope, receive, send)


@dataclass
class _AddSlash:
    """Redirects `/winohunt` to `/winohunt/`. Airflow's catch-all route would answer it with its own 404 page."""

    app: "ASGIApp"

    async def __call__(self, scope: "Scope", receive: "Receive", send: "Send") -> None:
        answer = self.app
        if scope["type"] == "http" and scope["path"] in (_PREFIX, scope.get("root_path", "").rstrip("/") + _PREFIX):
            from starlette.responses import RedirectResponse

            query = scope["query_string"].decode("latin-1")
            answer = RedirectResponse(f".{_PREFIX}/{'?' * bool(query)}{query}", headers={"Cache-Control": "no-store"})
        await answer(scope, receive, send)


class WinohuntPlugin(AirflowPlugin):
    name = "winohunt"
    fastapi_apps = [{"name": "winohunt", "app": _Pages(), "url_prefix": _PREFIX}]  # noqa: RUF012
    fastapi_root_middlewares = [{"name": "winohunt", "middleware": _AddSlash}]  # noqa: RUF012
    external_views = [  # noqa: RUF012
        {"name": "winohunt", "href": "winohunt/", "destination": "nav", "url_route": "winohunt"}
    ]
