"""Replies that come with status 200, and are not the page."""
