"""Applies the estimates to a study: its corpus, its sample, and what the PI asks."""
