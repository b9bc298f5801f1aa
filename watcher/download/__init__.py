"""The parts of polite fetching that the downloader middleware puts together."""
