"""Two versions become judged edits."""
