"""Chat exports, one module an app."""
