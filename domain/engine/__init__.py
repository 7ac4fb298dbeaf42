"""Events, entries and dice, and the steps from any command to its sealed entry."""
