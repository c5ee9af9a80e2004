"""Probabilistic Soft Logic: rule templates and exact MAP inference."""
