"""Winograd problems: their records, identity, readers and substitution."""
