"""A Discord on loopback, for running the real `smarg run` process against a real clock."""
