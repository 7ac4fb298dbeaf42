"""Posting each new entry to the addresses that a GM has given."""
