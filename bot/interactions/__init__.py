"""What cogs share: access, options, buttons, confirmations and sending replies."""
