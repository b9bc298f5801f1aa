"""Users' own spiders: which requests are seen, which items are new, changed or gone."""
