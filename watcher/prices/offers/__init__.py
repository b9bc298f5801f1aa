"""Offers on HTML pages."""
