"""Narrow `quiet` rules: each silences one kind of edit in one place, and is learned from a click."""
