"""Heroes, vehicles and units: their sheets, tracks and awards."""
