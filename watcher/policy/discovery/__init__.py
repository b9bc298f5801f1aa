"""The crawl strategy for a whole site: which links, in what order, and what is news."""
