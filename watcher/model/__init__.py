"""The project's nouns, as frozen values."""
