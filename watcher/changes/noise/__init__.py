"""Evidence that an edit is noise."""
