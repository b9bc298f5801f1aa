"""Training the judge of edits."""
