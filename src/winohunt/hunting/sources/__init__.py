"""Where the spider looks for text."""
