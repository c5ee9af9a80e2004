"""The `hunt` settings."""

from typing import Annotated, Literal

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
    """Where to look: `embedded`, `corpus:NAME`, `file:PATH`, `searxng:URL`, `mediawiki:URL`, `site:URL`, or nowhere."""
    trust: dict[str, Annotated[float, Field(ge=0, le=1)]] = Field(default_factory=dict)
    """How far each source's facts about the candidates count, as in `{"corpus:drafts" = 0.2}`. A source with 0 is not
    searched for names. By default a general corpus has 0, and every other source 1."""
    queries: Literal["paper", "ladder"] = "ladder"
    """The paper's queries, or those and a ladder of looser ones."""
    results: int = Field(default=10, ge=1, le=100)
    """The most snippets that one query takes from one source."""
    exclude: tuple[str, ...] = BENCHMARK_PAGES
    """An address that holds one of these is never used. `*` stands for any text, and case is ignored."""
    contact: str | None = None
    """The operator's e-mail or web address, for the User-Agent. Web sources require it."""
    delay: float = Field(default=1.0, ge=0, le=120)
    """The seconds between one host's answer and the next request to it. With 0, up to 8 requests overlap."""
    timeout: float = Field(default=30.0, gt=0)
    """The seconds that one response may take."""
    budget: int = Field(default=10_000, ge=0)
    """The most requests that one run sends over the network."""
    max_age_days: float = Field(default=30.0, ge=0, le=36_500)
    """How long a response that is kept in the lake is used before it is fetched again."""
    max_failed: float = Field(default=0.1, ge=0, le=1)
    """The share of a source's queries that may fail before the run does."""
    private_hosts: tuple[str, ...] = ()
    """Private hosts, as `HOST` or `HOST:PORT`, that results and redirects may lead to, beside the sources' own."""
    site_depth: int = Field(default=3, ge=0)
    """How many links a `site:` crawl follows from its first page."""
    site_pages: int = Field(default=1000, ge=1)
    """The most pages that a `site:` crawl asks for."""
