"""Roles of predicates, and the alignment of a problem's entities with a text's."""
