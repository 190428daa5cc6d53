"""The Smarg Discord bot and its command line."""
