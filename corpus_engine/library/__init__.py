"""Corpora that can be asked for by name."""
