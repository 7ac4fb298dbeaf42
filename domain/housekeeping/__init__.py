"""The campaign's founding, settings, dice keys, game nights and notes."""
