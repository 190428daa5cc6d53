"""Telling who wrote a text."""
