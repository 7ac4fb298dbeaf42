"""What a campaign holds, and who may do what in it."""
