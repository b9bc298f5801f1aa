"""Training the judge of error pages."""
