"""Where rows are read and written, on SQLite or PostgreSQL."""
