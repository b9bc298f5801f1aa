"""Training and evaluating the block classifier on labelled pages."""
