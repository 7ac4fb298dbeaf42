"""Whole campaigns and databases, out and in again."""
