"""Slash commands: parse the interaction, call a service, send what a view renders."""
