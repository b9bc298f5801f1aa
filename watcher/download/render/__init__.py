"""Pages built by JavaScript. The browser has no network: Scrapy fetches all that it asks for."""
