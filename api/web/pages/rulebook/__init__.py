"""A table's own rules."""
