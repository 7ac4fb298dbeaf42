"""Erasing typed words, and forgetting a member."""
