"""Training the judge of amounts."""
