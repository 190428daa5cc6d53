"""Starter corpora and soda tables, installed as corpus_engine.data."""
