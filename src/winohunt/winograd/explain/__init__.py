"""Explains the answer to a pronoun problem."""
