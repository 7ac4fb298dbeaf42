"""Campaigns held in memory, and their past."""
