"""The campaign aggregate: events, state, rules and rulings. No I/O, clock or randomness."""
