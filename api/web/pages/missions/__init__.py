"""A mission: its tasks on the Play page, and its own page."""
