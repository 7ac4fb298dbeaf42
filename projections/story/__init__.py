"""The campaign told as a story: its chapters, their passages, and the book that they make."""
