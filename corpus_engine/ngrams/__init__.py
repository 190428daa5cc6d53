"""Counting, scoring and generating n-grams."""
