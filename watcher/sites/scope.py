"""Which addresses belong to a site watch."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Sequence
from urllib.parse import unquote

import regex

from watcher.documents.html.addresses import leads_to_document
from watcher.errors import PageError
from watcher.model.pages import SOURCES, Role, is_site
from watcher.model.watch import Limits, Watch
from watcher.sites.sessions import without
from watcher.urls import canonical

_PARTS = re.compile(r"https?://(?:www\.)?([^/]*)([^?]*)")
_PAGE_ENDING = re.compile(r"[xsp]?html?|php\d?|aspx?|jspx?|cfm|cgi|do|action|pl")
_NOT_READ = re.compile(
    r"png|jpe?g|gif|webp|avif|svgz?|ico|bmp|tiff?|heic|psd|css|m?js|map|wasm|woff2?|[ot]tf|eot|mp[34]|m4[av]"
    r"|wav|og[ga]|flac|aac|mov|avi|mkv|webm|wmv|flv|mpe?g|swf|zip|rar|7z|t?gz|bz2|xz|zst|[tj]ar|whl|exe|msi"
    r"|dmg|pkg|deb|rpm|apk|iso|bin|ics|vcf|webmanifest"
)
_DOCUMENT_ENDING = re.compile(r"pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|[ct]sv|txt|md|json|xml|epub")
# Codes that are also common folder names, such as /it/, /hr/, /id/ and /uk/, are left to the page to declare.
_LANGUAGE = re.compile(
    r"(?:^/|[?&](?:lang|language|locale|hl)=)"
    r"((?:bg|cs|da|de|el|en|es|fa|fi|fr|he|hu|ja|ko|lt|lv|nl|pl|pt|ro|ru|sk|sv|th|tr|vi|zh)(?:[-_][a-z]{2,4})?)"
    r"(?:[/&?]|$)",
    re.IGNORECASE,
)
_SCOPE_OPTIONS = "url depth allow deny sitemaps languages file_types form form_values new_pages_only"


def page_limit(watch: Watch, limits: Limits) -> int:
    return watch.max_pages or limits.max_pages


def is_document(url: str, words: str) -> bool:
    """Whether a link leads to a PDF, an office file or a table, as far as its address and words say."""
    ending = _host_and_path(url)[1].rpartition("/")[2].lower().rpartition(".")[2]
    return leads_to_document(url, words) and not _NOT_READ.fullmatch(ending)


class Scope:
    """The rules of one site, for canonical URLs. `home` is where the seed's redirects led."""

    def __init__(self, watch: Watch, home: str, limits: Limits, session_ids: str = "") -> None:
        self._session_ids = frozenset(session_ids.split())
        self.watch, self.home, self.limit = watch, home, page_limit(watch, limits)
        self.own_urls = {canonical(watch.url), home}
        self._host, home_path = _host_and_path(home)
        self._seconds = limits.max_regex_seconds
        self._allow = [regex.compile(pattern) for pattern in watch.allow]
        self._deny = [regex.compile(pattern) for pattern in watch.deny]
        self._given = {canonical(url) for url in watch.sitemaps}
        typed_path = _host_and_path(canonical(watch.url))[1]
        self._folder = "/" if watch.allow or watch.deny else _folder(typed_path, home_path)

    @property
    def key(self) -> str:
        """A digest of all that decides which pages the site has, and which of them are fetched again."""
        options = [getattr(self.watch, name) for name in _SCOPE_OPTIONS.split()]
        options += ["documents"] * self.watch.documents
        return hashlib.sha256(
            json.dumps([self._host, self._folder, self.limit, options]).encode()
        ).hexdigest()[:16]

    def canonical(self, address: str) -> str:
        """The canonical URL, without the parameters that this site was found to ignore."""
        return without(canonical(address), self._session_ids)

    def holds(self, url: str, role: Role, depth: int, direct: bool) -> bool:
        """Whether the URL is in scope. With `direct`, the seed or a later page of it links there."""
        if self.is_given(url):
            return True
        if role == "document":
            return self.watch.documents and not self.denies(url)
        if not is_site(self.watch):
            return False
        if self.watch.depth is not None and depth + (role in SOURCES) > self.watch.depth:
            return False
        if role in SOURCES:  # they may be kept anywhere; what they list is judged by itself
            return not self.denies(url)
        host, path = _host_and_path(url)
        if host != self._host or not (direct or f"{path}/".startswith(self._folder)):
            return False
        if self.denies(url):
            return False
        if depth == 0:  # the seed's own later pages and search results
            return True
        marked = _LANGUAGE.search("/" + url.split("/", 3)[-1]) if self.watch.languages else None
        return (
            (role == "list" or not self._allow or self._matches(self._allow, url))
            and self._takes_file(path)
            and self.takes_language(marked[1] if marked else None)
        )

    def denies(self, url: str) -> bool:
        return self._matches(self._deny, url)

    def is_given(self, url: str) -> bool:
        """Whether the watch itself names this sitemap."""
        return url in self._given

    def is_on_host(self, url: str) -> bool:
        return _host_and_path(url)[0] == self._host

    def takes_language(self, language: str | None) -> bool:
        """Whether it is watched. `pt` covers `pt-br` and the other way round; an unstated one is kept."""
        if not self.watch.languages or not language or language.lower() in ("x-default", "und", "mul"):
            return True
        said = language.lower().replace("_", "-") + "-"
        return any(said.startswith(f"{tag}-") or f"{tag}-".startswith(said) for tag in self.watch.languages)

    def is_waypoint(self, url: str, format: str) -> bool:
        """Whether a page is fetched only to reach the files that the watch keeps to."""
        types = self.watch.file_types
        if not types or _host_and_path(url)[1].lower().endswith(tuple(f".{ending}" for ending in types)):
            return False
        return not any(map(_PAGE_ENDING.fullmatch, types)) if format == "html" else format not in types

    def _takes_file(self, path: str) -> bool:
        name = path.rpartition("/")[2].lower()
        ending = name.rpartition(".")[2] if "." in name else ""
        if not self.watch.file_types:
            return not _NOT_READ.fullmatch(ending)
        wanted = name.endswith(tuple(f".{ending}" for ending in self.watch.file_types))
        return wanted or not (_NOT_READ.fullmatch(ending) or _DOCUMENT_ENDING.fullmatch(ending))

    def _matches(self, patterns: Sequence[regex.Pattern[str]], url: str) -> bool:
        for pattern in patterns:
            try:
                # People write /café/ as their browser shows it.
                if any(pattern.search(form, timeout=self._seconds) for form in {url, unquote(url)}):
                    return True
            except (TimeoutError, MemoryError):
                raise PageError(
                    f"the expression '{pattern.pattern}' took more than {self._seconds:g} s on a link "
                    "(max_regex_seconds)"
                ) from None
        return False


def _host_and_path(url: str) -> tuple[str, str]:
    parts = _PARTS.match(url)
    return (parts[1], parts[2]) if parts else ("", "")


def _folder(typed: str, final: str) -> str:
    if not typed.endswith("/"):
        return final if final == f"{typed}/" else "/"
    return typed if f"{final}/".startswith(typed) else final[: final.rindex("/") + 1]
