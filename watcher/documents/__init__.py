"""Bytes become blocks and offers."""
