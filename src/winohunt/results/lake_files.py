"""A lake as a read-only file system, so that DuckDB reads S3 with no extension and can write nowhere."""

from datetime import UTC, datetime
from typing import Any

import pyarrow as pa
from fsspec import AbstractFileSystem

from winohunt.lake.store import Lake

ROOT = "lake://"


class LakeFiles(AbstractFileSystem):
    protocol = "lake"
    cachable = False

    def __init__(self, lake: Lake) -> None:
        super().__init__()
        self._lake = lake

    def glob(self, path: str, *_: Any, **__: Any) -> list[str]:
        """A pattern's wildcards are whole names or stems, as in `versions/*/manifest.json` and `runs/*.json`."""
        found = [""]
        for part in self._relative(path).split("/"):
            if part.startswith("*"):
                found = [f"{at}/{name}" for at in found for name in self._lake.names(at) if name.endswith(part[1:])]
            else:
                found = [f"{at}/{part}".lstrip("/") for at in found]
        return [each for each in found if self._lake.exists(each)]

    def info(self, path: str, **_: Any) -> dict[str, Any]:
        with self._open(path) as file:
            return {"name": path, "size": file.size(), "type": "file"}

    def modified(self, path: str) -> datetime:
        """DuckDB asks in order to know whether its cache is stale, and published files never change."""
        return datetime.fromtimestamp(0, UTC)

    def _open(self, path: str, mode: str = "rb", **_: Any) -> pa.NativeFile:
        if mode != "rb":
            raise PermissionError("the lake is read-only here")
        return self._lake.open(self._relative(path))

    def _relative(self, path: str) -> str:
        return str(self._strip_protocol(path)).lstrip("/")
