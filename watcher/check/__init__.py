"""One check of a page, from its reply to its commit, and the runs that make checks."""
