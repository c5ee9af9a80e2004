"""The report's routes. They read the lake that `WINOHUNT_LAKE` names, and no request can name another."""

from typing import Annotated

from airflow.api_fastapi.core_api.security import requires_access_dag
from fastapi import Depends, FastAPI, Query, Request
from fastapi.responses import HTMLResponse, JSONResponse

from winohunt.errors import InputError, WinohuntError
from winohunt.lake.store import Lake
from winohunt.pipeline.task import TASKS
from winohunt.results.catalogue import LATEST, Catalogue
from winohunt.results.explainer import Explainer
from winohunt.results.report.page import notice, served_report, whole_report
from winohunt.results.report.payload import lean

VersionName = Annotated[str, Query(max_length=300)]

# A page lists the versions of every task, so it takes leave to read every task's DAG. Airflow guards no route of a
# plugin by itself, and these dependencies would not guard a mount or the API's own docs, so there are none of those.
app = FastAPI(
    dependencies=[Depends(requires_access_dag("GET", param_dag_id=f"winohunt_{task}")) for task in TASKS],
    openapi_url=None,
    redirect_slashes=False,
)


@app.get("/")
def report(version: VersionName = LATEST) -> HTMLResponse:
    catalogue = Catalogue(Lake())
    return HTMLResponse(served_report(catalogue, catalogue.find(version)))


@app.get("/explanation")
def explanation(position: int, version: VersionName = LATEST) -> JSONResponse:
    catalogue = Catalogue(Lake())
    found = catalogue.find(version)
    if not 0 <= position < found.problems:
        raise InputError(f"no problem at position {position}; positions run from 0 to {found.problems - 1}")
    return JSONResponse(lean(*Explainer.of(catalogue, found).explain([position])))


@app.get("/report.html")
def download(version: VersionName = LATEST) -> HTMLResponse:
    catalogue = Catalogue(Lake())
    found = catalogue.find(version)
    saved_as = {"Content-Disposition": f'attachment; filename="winohunt-{found.id}.html"'}
    return HTMLResponse(whole_report(catalogue, found), headers=saved_as)


@app.exception_handler(WinohuntError)
def refuse(_: Request, error: WinohuntError) -> HTMLResponse:
    return HTMLResponse(notice(str(error)), 404 if isinstance(error, InputError) else 500)
