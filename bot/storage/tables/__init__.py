"""The queries, one module a table."""
