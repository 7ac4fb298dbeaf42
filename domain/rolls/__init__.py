"""Savage Worlds trait rolls, what bennies buy, and plain dice."""
