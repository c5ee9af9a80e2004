"""Finds the pronouns of plain text and proposes candidates for each. It needs the parser, but no language model."""
