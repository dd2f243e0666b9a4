"""What accounts store, on SQLite or PostgreSQL. Each function runs in one transaction."""
