"""The entries of `hunt.sources`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from winohunt.hunting.settings import Hunt
    from winohunt.lake.store import Lake


def pin_sources(hunt: "Hunt", lake: "Lake") -> dict[str, str]:
    """Check every source, and give the hash of what each one is now. `file:` entries are left to their reader."""
    from winohunt.hunting.corpora import pin_corpus

    return {source: pin_corpus(lake, source) for source in hunt.sources if not source.startswith("file:")}
