"""Prose, markup and tables."""
