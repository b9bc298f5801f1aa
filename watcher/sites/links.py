"""Where a page leads within its site."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from watcher.documents.forms import form_queries
from watcher.documents.html.addresses import without_tokens
from watcher.documents.links import Hyperlink, Links, read_links
from watcher.documents.sitemaps import Listed
from watcher.errors import PageError
from watcher.model.content import Version
from watcher.model.pages import Link, Page, Role, is_site
from watcher.sites.entries import ListPage
from watcher.sites.paging import Pager, find_pager, is_first_page
from watcher.sites.priority import Topic, priority
from watcher.sites.scope import Scope, is_document
from watcher.sites.traps import LONGEST_URL, is_alike, is_endless
from watcher.sites.wording import NOTHING_YET, is_paging_word
from watcher.urls import canonical, join, with_query_in

# How much of a page must be entries before an unmarked "next" turns a list, by the page's role.
_LIST_SHARE: dict[Role, float] = {"seed": 0.05, "page": 0.5}
_HUB_SHARE = 0.4
_EMPTY_LIST = 4  # blocks, one of which says that there is nothing yet


class HtmlLinks:
    """The links of one version of an HTML page, resolved."""

    def __init__(
        self, version: Version, page: Page, scope: Scope, agent: str, robots_tag: str | None
    ) -> None:
        self.version, self.page, self._scope = version, page, scope
        self.found = Links() if version.tree is None else read_links(version.tree, robots_tag, agent)
        self.here = scope.canonical(version.url)
        self._base = (self.found.base and join(version.url, self.found.base)) or version.url
        hrefs = {link.href for link in self.found.links}
        addresses = {href: join(self._base, with_query_in(version.encoding, href)) for href in hrefs}
        urls = {href: scope.canonical(address) for href, address in addresses.items() if address}
        self._files = {each for block in version.blocks for _, each in block.documents}
        for href, url in urls.items() if self._files and scope.watch.documents else ():
            if (unsigned := without_tokens(addresses[href] or url)) in self._files:
                urls[href] = canonical(unsigned)  # a file's link is often signed anew for each visitor
        self.links = [(urls[link.href], link) for link in self.found.links if link.href in urls]
        self._addresses = {href: address for href, address in addresses.items() if address}
        self.endless = False  # whether `followed` left out addresses that come from a loop

    @cached_property
    def pager(self) -> Pager:
        own = [(url, link) for url, link in self.links if self._scope.is_on_host(url)]
        return find_pager(self.here, own, self._lists_things)

    @cached_property
    def listing(self) -> ListPage:
        return ListPage(self.version, self.links, self.pager.urls)

    @property
    def declared(self) -> str | None:
        """What the page gives as its own address."""
        address = self.found.canonical and join(self._base, self.found.canonical)
        return address and self._scope.canonical(address)

    @property
    def paginated(self) -> bool:
        return self.page.role == "list" or (is_site(self._scope.watch) and bool(self.pager.urls))

    def is_own(self, url: str) -> bool:
        return self._scope.is_on_host(url)

    def is_hub(self) -> bool:
        """Whether it lists pages, as a section's front page does, and so may come to list more."""
        if self.paginated:
            return True
        listing = self.listing
        folder = self.here.partition("?")[0].removesuffix(".html").removesuffix("/index").rstrip("/") + "/"
        # Menus that no markup gives away stand above the page's heading.
        top = next(
            (i for i, block in enumerate(listing.blocks) if getattr(block.element, "tag", "") == "h1"), 0
        )
        body = [entry for entry in listing.content if entry.blocks.stop > top]

        def is_onward(url: str, words: str) -> bool:
            is_above = folder.startswith(url.removesuffix("index.html").rstrip("/") + "/")
            is_neighbour = is_alike(url, self.here) or is_paging_word(words)
            return self.is_own(url) and url not in self._scope.own_urls and not (is_above or is_neighbour)

        entries = [entry for entry in body if entry.targets and is_onward(entry.targets[0], entry.title)]
        anchors = {(a.words, a.url) for e in body for i in e.blocks for a in listing.anchors[i]}
        calls = [words for words, url in anchors if is_onward(url, "")]
        return (
            any(entry.targets[0].startswith(folder) for entry in entries)
            or listing.share_of(entries) >= _HUB_SHARE
            or len(set(calls)) < len(calls)  # "Read more" under each teaser
            or (len(body) <= _EMPTY_LIST and any(NOTHING_YET.match(entry.title) for entry in body))
        )

    def words_for(self, urls: Iterable[str]) -> dict[str, str]:
        """The longest that the page calls each of these."""
        words = dict.fromkeys(urls, "")
        for url, link in self.links:
            if url in words:
                words[url] = max(words[url], link.words, key=len)
        return words

    def text_beside_known(self, unknown: Iterable[str]) -> str:
        """The text without the entries of known pages, which are all that a filter or a sort order shows."""
        listing, new = self.listing, set(unknown)
        kept = (
            e for e in listing.entries if not (e.targets and self.is_own(e.targets[0])) or e.targets[0] in new
        )
        return "\n".join(listing.blocks[index].text for entry in kept for index in entry.blocks)

    def followed(self) -> Iterator[Link]:
        page, scope = self.page, self._scope
        if page.role == "document" and not (is_site(scope.watch) and self.is_own(self.here)):
            return
        topic = Topic(scope.watch.topic)
        relevance = topic.relevance(self.version.text) if scope.watch.topic else 0.0
        foreign = not scope.takes_language(self.found.language) and page.role != "seed"
        for url, link in self._distinct():
            address, language = self._addresses[link.href], link.element.get("hreflang")
            if (
                url == self.here
                or url in scope.own_urls
                or not scope.takes_language(language)
                or (foreign and not language)
            ):
                continue
            if self._is_file(url, link):
                yield Link(url, address, "document", page.depth + 1, priority("page", page.depth + 1))
                continue
            turns = url in self.pager.urls
            if turns and url != self.pager.next and is_first_page(url):
                continue
            role: Role = "list" if turns else "page"
            depth = page.depth + (not turns)
            if not scope.holds(url, role, depth, direct=page.depth == 0 or turns):
                continue
            if is_endless(url):
                self.endless = True
                continue
            promise = topic.promise(link.words, url, relevance)
            yield Link(url, address, role, depth, priority(role, depth, promise))
        if page.role == "seed":
            yield from source_links((join(self._base, href) for href in self.found.feeds), "feed", 0, scope)

    def _is_file(self, url: str, link: Hyperlink) -> bool:
        """Whether it is watched as a document. Without `documents`, those of other hosts are only counted."""
        scope = self._scope
        if not self._files or without_tokens(self._addresses[link.href]) not in self._files:
            return False
        is_left_out = not scope.is_on_host(url)
        return (
            (scope.watch.documents or is_left_out) and is_document(url, link.words) and not scope.denies(url)
        )

    def searches(self, most: int) -> Iterator[Link]:
        """The results of the watch's form. They stand level with the seed, as its later pages do."""
        watch, tree = self._scope.watch, self.version.tree
        if not watch.form or tree is None:
            return
        action, queries = form_queries(tree, watch.form, watch.form_values, self.version.encoding)
        target = join(self._base, action) if action else self.version.url
        if target is None or not self._scope.is_on_host(canonical(target)):
            raise PageError(f"the form '{watch.form}' is sent to another site")
        for query in islice(queries, most):
            address = f"{target.partition('?')[0]}?{query}"
            if (
                self._scope.holds(url := canonical(address), "list", 0, direct=True)
                and len(url) <= LONGEST_URL
            ):
                yield Link(url, address, "list", 0, priority("list", 0))

    def _distinct(self) -> Iterable[tuple[str, Hyperlink]]:
        """A link for each address: with a topic the one that says most, else the first."""
        chosen: dict[str, Hyperlink] = {}
        for url, link in self.links:
            if url not in chosen or (self._scope.watch.topic and len(link.words) > len(chosen[url].words)):
                chosen[url] = link
        return chosen.items()

    def _lists_things(self, apart_from: set[str]) -> bool:
        if self.page.role == "list":
            return True
        listing = ListPage(self.version, self.links, ())
        items = [
            entry
            for entry in listing.content
            if entry.is_item and not is_paging_word(entry.title) and apart_from.isdisjoint(entry.targets[:1])
        ]
        keys = [entry.list_key for entry in items]
        return len(set(keys)) < len(keys) and listing.share_of(items) >= _LIST_SHARE.get(self.page.role, 1)


def source_links(addresses: Iterable[str | None], role: Role, depth: int, scope: Scope) -> Iterator[Link]:
    """Links to sitemaps or feeds."""
    for address in filter(None, addresses):
        url = canonical(address)
        if url not in scope.own_urls and scope.holds(url, role, depth, direct=True) and not is_endless(url):
            yield Link(url, address, role, depth, priority(role, depth))


def listed_links(listed: Iterable[Listed], base: str, page: Page, scope: Scope) -> Iterator[Link]:
    """The links in a sitemap or a feed."""
    topic = Topic(scope.watch.topic)
    for item in listed:
        if not (address := join(base, item.address)) or (url := scope.canonical(address)) in scope.own_urls:
            continue
        role: Role = "sitemap" if item.is_sitemap else "page"
        depth = page.depth + (not item.is_sitemap)
        if scope.holds(url, role, depth, direct=page.role == "seed") and not is_endless(url):
            promise = topic.promise(item.title, url, 0.0)
            yield Link(url, address, role, depth, priority(role, depth, promise), item.modified_at)
