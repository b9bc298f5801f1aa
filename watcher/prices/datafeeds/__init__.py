"""Data feeds: one download that holds many prices."""
