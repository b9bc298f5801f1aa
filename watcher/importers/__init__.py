"""Readers of other monitors' files. Nothing in a file is executed, fetched or unpacked to disk."""
