"""Finding personal information and secrets in text."""
