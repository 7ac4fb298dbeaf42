"""Indexes of the log that several projections share."""
