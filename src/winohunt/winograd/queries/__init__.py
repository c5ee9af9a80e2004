"""Makes the search queries for a problem."""
