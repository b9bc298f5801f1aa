"""What stands in for a page: refusals, and shells that scripts have yet to fill."""
