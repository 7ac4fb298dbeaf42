"""The pages on which words are erased."""
