"""Decisions: what a fetch means, which links to follow, when to come back."""
