"""What each stream holds, and how its rows are read back."""
