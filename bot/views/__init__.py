"""Results as Discord messages."""
