"""watcher/settings.py of release 1.0, which users have copied and edited."""

BOT_NAME = "watcher"
SPIDER_MODULES = ["watcher.spiders"]
COMMANDS_MODULE = "watcher.commands"

SCHEDULER = "watcher.scheduler.Scheduler"
ITEM_PIPELINES = {"watcher.pipelines.ChangePipeline": 300}
TWISTED_DNS_RESOLVER = "watcher.download.addresses.PinningResolver"

# These replace Scrapy's defaults. Its cookies, retries, redirects and robots.txt handling would each
# break a rule of conduct, and its file:, data:, ftp: and s3: handlers must stay out of a page's reach.
DOWNLOAD_HANDLERS_BASE = {
    "http": "watcher.download.handler.Handler",
    "https": "watcher.download.handler.Handler",
}
DOWNLOADER_MIDDLEWARES_BASE: dict[str, int] = {}
DOWNLOADER_MIDDLEWARES = {
    "watcher.middlewares.RenderMiddleware": 580,
    "watcher.download.decompression.DecompressionMiddleware": 590,
    "watcher.download.proxy.ProxyMiddleware": 750,
    # Next to the downloader, so that it sees every reply and ends every turn.
    "watcher.middlewares.ConductMiddleware": 950,
}
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}
SPIDER_MIDDLEWARES = {"watcher.middlewares.SeenMiddleware": 500}
# Without the telnet console and the remote control, which run Python for whoever connects.
EXTENSIONS_BASE = {
    "scrapy.extensions.corestats.CoreStats": 0,
    "scrapy.extensions.closespider.CloseSpider": 0,
    "scrapy.extensions.feedexport.FeedExporter": 0,
}
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
COOKIES_ENABLED = False

CONCURRENT_REQUESTS_PER_DOMAIN = 1
CONCURRENT_ITEMS = 1
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_WARNSIZE = 0
WARN_ON_GENERATOR_RETURN_VALUE = False  # it parses the spider's source

FEED_EXPORT_ENCODING = "utf-8"
LOG_LEVEL = "WARNING"  # cron mails whatever is printed
LOG_VERSIONS: list[str] = []
