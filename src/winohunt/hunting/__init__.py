"""From a problem to knowledge texts: queries, crawl, screen and NLI."""
