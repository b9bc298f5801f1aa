"""What an element's tag, role, id and classes say that it is."""

from __future__ import annotations

import re
from functools import lru_cache

from lxml.etree import _Element as Element

from watcher.diff.reasons import Reason
from watcher.noise import wording

_TAGS = {
    "nav": Reason.MENU,
    "header": Reason.HEADER,
    "footer": Reason.FOOTER,
    "aside": Reason.SIDEBAR,
    "search": Reason.WIDGET,
}
_ROLES = {
    **dict.fromkeys(("navigation", "menu", "menubar"), Reason.MENU),
    "search": Reason.WIDGET,
    "banner": Reason.HEADER,
    "contentinfo": Reason.FOOTER,
    "complementary": Reason.SIDEBAR,
}

# Matched against one name at a time, as lower-case words with single spaces. The first that fits wins.
_NAMES = {
    Reason.COOKIES: r"cookie|consent|\b(?:gdpr|ccpa|cmpbox|qc cmp|cky|kvkk|cerez|rgpd)\b|onetrust|didomi"
    r"|usercentrics"
    r"|osano|truste\b|iubenda cs|cmplz|borlabs|tarteaucitron|axeptio|klaro|\bcc (?:window|banner)"
    r"|\bsp message",
    Reason.ADVERT: r"\b(?:ads?|advert(?:s|isements?|orial)?|adsbygoogle"
    r"|ad(?:slot|unit|box|sense|container|banner)|dfp|gpt ad|sponsor(?:ed)?"
    r"|werbung|anzeige|reklam\w*|reclame|advertentie|publicite|publicidad|tabligh\w*|guanggao"
    r"|promo(?:tion(?:al)?)? ?(?:bar|banner|strip))\b",
    Reason.SHARING: r"\b(?:share|sharing|social|teilen|partage|compartir|paylas)\b|sharethis|addthis|addtoany"
    r"|shariff"
    r"|sharedaddy|\b(?:twitter|instagram|facebook) (?:feed|timeline|widget)|\btweets\b",
    Reason.TEASER: r"\b(?:related|recommend\w*|similar|suggest(?:ed|ions)|trending|popular"
    r"|most (?:read|viewed)"
    r"|up ?sells?|cross ?sells?|also (?:like|bought|viewed|read)|for you|recently viewed|read next|recirc\w*"
    r"|more (?:stories|articles|posts|from)|recent comments|(?:prev|previous|next) (?:post|article))\b"
    r"|outbrain|taboola|yarpp|relatedposts",
    Reason.FOOTER: r"footer|\b(?:foot|colophon|copyright|site info|fusszeile|pied de page)\b",
    Reason.MENU: r"\b(?:(?:main|top|sub|side|site|mega|global|mobile|g)?(?:nav|navi|menu)s?|navbar|navigation"
    r"|menubar"
    r"|breadcrumbs?|pagination|pager|toc|table of contents|skip (?:links?|to)|off ?canvas|tag ?cloud"
    r"|lang(?:uage)? (?:switch|select|pick)\w*)\b",
    Reason.HEADER: r"\b(?:(?:site|global)?header|masthead|top ?bar|top banner|announcement bar"
    r"|utility bar)\b",
    Reason.WIDGET: r"\b(?:newsletter|survey|subscribe|feedback|live ?chat|chat ?(?:bot|widget|box|window)"
    r"|intercom|mini ?cart|cart (?:count|drawer)|skiptranslate|goog te|google translate|weather widget"
    r"|back to top|g?recaptcha)\b",
    Reason.SIDEBAR: r"side ?bar|\b(?:aside|widget area|(?:left|right) rail|seitenleiste)\b",
    Reason.COUNTER: r"\b(?:views?|likes?|comments?|visitors?|visits?|hits?|read) ?count(?:er)?\b"
    r"|\b(?:post|page) ?views\b"
    r"|^(?:live )?(?:views|viewers|likes|hits|visitors)$",
    Reason.CLOCK: r"\b(?:(?:live |server )?clock|(?:current|server|local) ?(?:time|date)|countdown"
    r"|time ?ago)\b",
}
_PATTERNS = [(reason, re.compile(pattern)) for reason, pattern in _NAMES.items()]
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# `has-sidebar` describes a layout, `tag-cookies` a topic, and `pt-header` a margin.
_DESCRIBES = re.compile(
    r"(?:tag|category|cat|topic|type|text|bg|[pm][tblrxy]?|[hwz]|top(?! bar| banner| nav| menu)|min|max"
    r"|duration|icon|fa) "
    r"|.*\b(?:has|no|not|with|without|hide|show|after|below|under)\b"
)
# A card or an article has a header and a footer of its own.
_COMPONENT = re.compile(
    r"\b(?:card|entry|post|article|table|panel|accordion|section|product|plan|pricing|price|item|list|faq|tab"
    r"|hero"
    r"|content|event|job|row|col|column|cell|box|block|comment|message|step|alert|notice|recipe|grid"
    r"|calendar)s?\b"
    r".*(?:header|foot)"
)
_RECOMMENDS = re.compile(
    r"related(?!.?(?:link|doc|info|resource|file|guid))|recommendations|for.?you|also.?(?:like|bought|viewed)"
    r"|(?:up|cross).?sell|recently.?viewed|outbrain|taboola",
    re.IGNORECASE,
)
_WARNS = re.compile(r"\b(?:alert|notice|warning|emergency)\b", re.IGNORECASE)
_AD_ATTRIBUTES = ("data-ad-slot", "data-ad-client", "data-ad-unit", "data-google-query")
_HASHED = re.compile(r"\d[A-Z]{2}|[A-Z]{2}[a-z]?\d")
_FLOATING = re.compile(r"modal|pop-?up", re.IGNORECASE)
_ABOUT = re.compile(
    r"declaration|cookie (?:table|list)|sdk cookie policy|cmplz document"
    r"|\bads? (?:rate|price|polic|term|detail|listing)"
    r"|\b(?:job|classified|property) ad"
)


def landmark(element: Element) -> Reason | None:
    """What the markup states outright."""
    if element.tag == "aside" and "note" in f"{element.get('role', '')} {element.get('class', '')}":
        return None
    return _ROLES.get(element.get("role", "")) or _TAGS.get(str(element.tag))


def floats(element: Element) -> bool:
    """Whether it is a dialog. That says nothing of its worth: a closure notice may be one too."""
    if element.tag == "dialog" or element.get("role") in ("dialog", "alertdialog"):
        return True
    return bool(_FLOATING.search(f"{element.get('id', '')} {element.get('class', '')}"))


def recommends(element: Element) -> bool:
    """Whether the name says "other things". What is "popular" or "trending" may be what the page is for."""
    return bool(_RECOMMENDS.search(f"{element.get('id', '')} {element.get('class', '')}"))


def warns(element: Element) -> bool:
    return bool(
        _WARNS.search(f"{element.get('role', '')} {element.get('id', '')} {element.get('class', '')}")
    )


def named(element: Element) -> list[Reason]:
    """What the names suggest. Names mislead, so each needs support from what the element holds."""
    tag = str(element.tag)
    names = f"{element.get('id', '')} {element.get('class', '')} {tag if '-' in tag else ''}"
    if test_id := element.get("data-testid"):
        names += f" {test_id}"
    if any(key.startswith(_AD_ATTRIBUTES) for key in map(str, element.keys())):
        names += " ad"
    if "sponsored" in element.get("rel", "") or wording.ADVERT_LABEL.fullmatch(element.get("aria-label", "")):
        names += " ad"
    return [reason for name in names[:600].split() if (reason := _meaning(name))]


@lru_cache(maxsize=8192)
def _meaning(name: str) -> Reason | None:
    if ":" in name or "[" in name or _HASHED.search(name.partition("__")[0]):  # a style, not a name
        return None
    # "ad" turns up in hashes, so a word that touches a digit is kept only if it is longer.
    words = " ".join(
        _WORD.findall(re.sub(r"(?<=\d)[a-fA-F]{1,3}(?![a-z])|\b[aA][dD](?=\d\w)", "", name))
    ).lower()
    if _DESCRIBES.match(words) or _COMPONENT.search(words) or _ABOUT.search(words):
        return None
    return next((reason for reason, pattern in _PATTERNS if pattern.search(words)), None)
