"""Plain SQL tables that others read, in a place from which the log cannot be reached."""
