"""Finding, adding and changing watches, and following their files."""
