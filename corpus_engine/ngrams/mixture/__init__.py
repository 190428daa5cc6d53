"""Kneser-Ney interpolated with class n-grams, skip n-grams and caches (Goodman 2001)."""
