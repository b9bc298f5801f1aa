"""Which edits count, and which replies are error pages."""
