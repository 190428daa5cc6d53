"""Text on its way into the database: uploads, live messages and history."""
