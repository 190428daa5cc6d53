"""Where each token occurs, and searching that for runs of tokens."""
