"""Narrative missions, from the briefing to the verdict."""
