"""Content hashes. Ids and cache keys in stored lakes are made of them, so they must never change."""

import hashlib
import json
from pathlib import Path


def digest(*parts: object, length: int = 16) -> str:
    """Hash JSON-like values, whatever the order of their dictionaries' keys."""
    encoded = json.dumps(parts, sort_keys=True, separators=(",", ":")).encode()
    return hashlib.sha256(encoded).hexdigest()[:length]


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
