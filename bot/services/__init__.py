"""What the commands do, with no knowledge of Discord."""
