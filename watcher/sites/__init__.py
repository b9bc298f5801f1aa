"""Whole sites: their links, scope, lists, duplicates and seen sets."""
