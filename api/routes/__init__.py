"""The routes of the JSON interface."""
