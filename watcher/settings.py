"""Scrapy's settings. What users set is in watcher.toml; scrapy-redis's REDIS_* settings work here too."""

BOT_NAME = "watcher"
SPIDER_MODULES = ["watcher.spiders"]
NEWSPIDER_MODULE = "watcher.spiders"
COMMANDS_MODULE = "watcher.commands"

# In another project, this one line enables the components below.
ADDONS = {"watcher.Addon": 0}
EXTENSIONS = {"watcher.extensions.Services": 0}
DOWNLOADER_MIDDLEWARES = {
    "watcher.middlewares.RobotsMiddleware": 770,
    "watcher.middlewares.NotModifiedMiddleware": 840,
    # Next to the downloader, so that it sees every reply and frees every slot.
    "watcher.middlewares.PolitenessMiddleware": 990,
}
# Next to the engine, so that it sees what the other middlewares leave of a callback's output.
SPIDER_MIDDLEWARES = {"watcher.middlewares.SeenMiddleware": 30}
ITEM_PIPELINES = {"watcher.pipelines.ChangePipeline": 300}

TWISTED_DNS_RESOLVER = "watcher.download.addresses.PinningResolver"
# These run Python for whoever connects.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
FEED_EXPORT_ENCODING = "utf-8"
LOG_LEVEL = "WARNING"  # cron mails whatever is printed
LOG_VERSIONS: list[str] = []
