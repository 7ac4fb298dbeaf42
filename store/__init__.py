"""The log on SQLite or PostgreSQL: the one write path, cache, snapshots and receipts."""
