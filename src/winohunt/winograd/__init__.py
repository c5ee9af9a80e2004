"""The Winograd task: its tables, settings and stage graph."""
