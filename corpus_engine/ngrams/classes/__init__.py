"""Word classes: words that are used alike, found by clustering a sample of the text."""
