"""The `hunt` settings."""

from typing import Literal

from pydantic import Field

from winohunt.pipeline.settings import Section


class Hunt(Section):
    sources: tuple[str, ...] = ("embedded",)
    """Where to look: `embedded`, `corpus:NAME` or `file:PATH`. `[]` is the language model alone."""
    queries: Literal["paper", "ladder"] = "ladder"
    """The paper's queries, or those and a ladder of looser ones."""
    results: int = Field(10, ge=1, le=100)
    """The most snippets that one query takes from one source."""
    exclude: tuple[str, ...] = ()
    """Patterns of addresses that are never used."""
    contact: str | None = None
    """The operator's e-mail or web address, for the User-Agent."""
