"""The dice page, the odds that forms show, and the pad for real dice."""
