"""Commands for whoever hosts the bot."""
