"""Babble, in the natural, textbook and invented styles."""
