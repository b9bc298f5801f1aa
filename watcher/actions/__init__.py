"""Use cases, shared by the command line, the web page and the crawl."""
