"""Entries, rolls and the reasons of rulings, put into words."""
