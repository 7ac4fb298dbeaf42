"""The export's format, and checking one with no server."""
