"""Resolves the pronouns of plain text: solves the questions that `proposing` asks, and rewrites the text."""
