"""A Scrapy signal for each type of event. Receivers get `event` and `spider`, once the event is stored."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from watcher.model.events import Event

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

item_added = object()
item_changed = object()
item_removed = object()
page_added = object()
page_removed = object()
page_moved = object()
page_changed = object()
page_failing = object()
page_flapping = object()
page_recovered = object()
price_changed = object()
stock_changed = object()


def announce(crawler: "Crawler", events: Iterable[Event]) -> None:
    for event in events:
        signal = globals()[event.type.replace(".", "_")]
        crawler.signals.send_catch_log(signal, event=event, spider=crawler.spider)
