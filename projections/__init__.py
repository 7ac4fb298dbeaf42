"""Read models: pure folds over the entries of a campaign."""
