"""The entries of `hunt.sources`, and the classes that another package needs to add a search service."""

from winohunt.hunting.sources.pinning import pin_sources
from winohunt.hunting.sources.service import Ask, Hit, Reply, SearchError, SearchService

__all__ = ["Ask", "Hit", "Reply", "SearchError", "SearchService", "pin_sources"]
