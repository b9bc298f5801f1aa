"""All sending."""
