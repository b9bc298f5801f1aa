"""The item of the spider `watch`. The pipeline turns it into a result line."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from watcher.model.content import Version
from watcher.model.pages import Check, Fetch, Link
from watcher.reading import Reading
from watcher.sites.read import PageLinks


@dataclass(frozen=True, slots=True, repr=False)
class PageItem:
    check: Check
    fetch: Fetch
    reading: Reading | None = None  # None where there is no body: a refusal, or a 304
    links: PageLinks | None = None  # for a site's page
    # The links whose requests got past the spider middlewares. They are queued once the item is committed.
    unseen: list[Link] = field(default_factory=list)
    elsewhere: Sequence[Link] | None = None  # the links of a page that a reader process has

    @property
    def followed(self) -> Sequence[Link]:
        return self.links.followed if self.links else self.elsewhere or ()

    @property
    def version(self) -> Version | None:
        """None unless the body was parsed."""
        return self.reading.version if self.reading else None
