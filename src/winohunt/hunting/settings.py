"""The `hunt` settings."""

from typing import Literal

from pydantic import Field

from winohunt.pipeline.settings import Section

# Pages that publish the benchmarks, or quote them with their answers. `://` keeps a local file's name from matching.
BENCHMARK_PAGES = (
    "://*winograd",
    "://*winogrande",
    "://*wscollection",
    "://*semeval*2020*task*4",
    "cs.nyu.edu/*davise",
    "commonsensereasoning.org",
    "hlt.utdallas.edu/~vince",
    "gluebenchmark.com",
    "huggingface.co/datasets",
    "paperswithcode.com",
    "aclanthology.org",
    "arxiv.org",
)


class Hunt(Section):
    sources: tuple[str, ...] = ("embedded",)
    """Where to look: `embedded`, `corpus:NAME` or `file:PATH`. `[]` is the language model alone."""
    queries: Literal["paper", "ladder"] = "ladder"
    """The paper's queries, or those and a ladder of looser ones."""
    results: int = Field(10, ge=1, le=100)
    """The most snippets that one query takes from one source."""
    exclude: tuple[str, ...] = BENCHMARK_PAGES
    """An address that holds one of these is never used. `*` stands for any text, and case is ignored."""
    contact: str | None = None
    """The operator's e-mail or web address, for the User-Agent."""
