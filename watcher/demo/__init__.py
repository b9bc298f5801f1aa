"""A small invented site that changes, for a first look without a network."""
