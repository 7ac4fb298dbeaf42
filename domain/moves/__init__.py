"""Firefights played with 2d6 moves."""
