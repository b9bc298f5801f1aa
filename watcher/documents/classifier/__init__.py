"""The learned reading of a page: which blocks are its content."""
