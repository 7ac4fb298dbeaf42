"""A table's own rules: writing them, and rolling on their tables."""
