"""`scrapy crawl`, with the messages and exit codes of `watcher check`."""

from __future__ import annotations

import logging
from argparse import Namespace

from scrapy.commands import crawl

from watcher import tuning
from watcher.errors import WatcherError
from watcher.spiders.watch import WatchSpider, run_for

logger = logging.getLogger("watcher")


class Command(crawl.Command):
    def run(self, args: list[str], opts: Namespace) -> None:
        if args != [WatchSpider.name]:
            super().run(args, opts)
            return
        assert self.settings is not None
        tuning.for_starting()
        try:
            with run_for(self.settings, opts.spargs) as run:
                opts.spargs["run"] = run
                tuning.for_crawling()
                super().run(args, opts)
        except WatcherError as error:
            logger.error("%s", error)
            self.exitcode = error.exit_code
