"""The worker threads, and sharing them fairly."""
