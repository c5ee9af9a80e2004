"""Readers that turn a file of each format into blocks: paragraphs, list items and table rows."""
