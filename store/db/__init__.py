"""Where rows are read and written: the library's recorders and pools, on SQLite or PostgreSQL."""
