"""Crawling a whole site: the steps that `actions/discovery.py` takes for a watch of that kind."""
