"""Offers: finding them, their history, and which moves alert."""
