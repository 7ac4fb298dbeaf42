"""Disputes and rulings, and what they do to later play."""
