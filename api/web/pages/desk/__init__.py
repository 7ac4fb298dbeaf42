"""The GM's desk, and the heroes that players bring."""
