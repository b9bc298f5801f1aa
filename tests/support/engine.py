"""The real crawl in the test's process, with a function in place of the network."""

from dataclasses import replace

from scrapy.http import Response

from tests.support.site import Reply
from watcher.api import Watcher
from watcher.download.addresses import PinningResolver


class _Public(PinningResolver):
    async def query(self, host):
        return ["93.184.216.34"]


def engine(workspace, answer, **settings):
    """The API of this workspace. `answer` takes a Scrapy request, and gives a Reply or raises."""

    class Handler:
        lazy = False

        async def download_request(self, request):
            reply = answer(request)
            body = reply.body.encode() if isinstance(reply.body, str) else reply.body
            headers = ({"Content-Type": reply.type} if reply.type else {}) | reply.headers
            return Response(request.url, reply.status, headers, body)

        async def close(self):
            pass

    settings |= {"DOWNLOAD_HANDLERS": {"http": Handler, "https": Handler}, "TWISTED_DNS_RESOLVER": _Public}
    return Watcher(replace(workspace, scrapy_settings={**workspace.scrapy_settings, **settings}))


ABSENT = Reply(status=404)


def stop_after(pages):
    return {
        "EXTENSIONS_BASE": {"scrapy.extensions.closespider.CloseSpider": 0},
        "CLOSESPIDER_ITEMCOUNT": pages,
    }
