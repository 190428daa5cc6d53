"""Probabilities from counts: the estimators, and scoring a text with one."""
