"""What goes wrong around the real process, and what it must survive."""
