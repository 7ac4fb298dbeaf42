"""Files of rules: a rulebook of our own, Foundry's tables and moves, and a typed table."""
