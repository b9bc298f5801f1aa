"""The web page, the API and the feed."""
