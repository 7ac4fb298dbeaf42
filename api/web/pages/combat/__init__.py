"""A fight: its tasks on the Play page, and its own page afterwards."""
