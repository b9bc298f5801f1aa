"""An incremental crawler and change monitor on Scrapy."""

__version__ = "1.0"
