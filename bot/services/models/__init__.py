"""Models in memory, and asking them questions."""
