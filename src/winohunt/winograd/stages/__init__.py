"""The stages of the Winograd graph, one a file. Each only adapts a subject's functions to tables."""
