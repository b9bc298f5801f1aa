"""Reading HTML: a tree, then blocks of visible text."""
