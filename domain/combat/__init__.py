"""Savage Worlds combat: rounds, attacks, damage, Shaken and bleeding out."""
