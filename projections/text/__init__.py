"""Entries and rolls, put into words."""
