"""What is stored: opening, searching, exporting, pruning and backing it up."""
