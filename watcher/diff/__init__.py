"""Everything that differs between two versions, and its summary."""
