"""The address of a product, in a form that stays the same from one visit to the next."""

import re
from urllib.parse import urljoin, urlsplit, urlunsplit

# What tracks the visit or the card's rank would make one item look like many, so only ids are kept.
_ITEM_PARAMETER = re.compile(
    r"(?:id|p|pid|no|nr|code|ean|asin|sku\w*|variant\w*|colou?r|size|plan|model"
    r"|(?:art|listing|\w*(?:prod|item|goods|offer))\w*)=",
    re.IGNORECASE,
)
_SCRIPT = re.compile(r"(?:\.(?:php|aspx?|jsp|cgi|do)|^/?)$")


def product_link(href: str, base: str = "") -> str:
    """The address without what tracks the visit. Empty for what leads to no other page."""
    try:
        parts = urlsplit(urljoin(base, href.strip()))
    except ValueError:
        return ""
    if href.strip()[:1] in ("", "#") or parts.scheme not in ("", "http", "https"):
        return ""
    pairs = [pair for pair in parts.query.split("&") if pair and not pair.startswith("utm_")]
    # Where the path names nothing, the query must.
    kept = [pair for pair in pairs if _ITEM_PARAMETER.match(pair)] or pairs * bool(_SCRIPT.search(parts.path))
    path = re.sub(r"/ref=[^/]*|;\w+=[^/]*", "", parts.path)
    return urlunsplit((parts.scheme, parts.netloc, path, "&".join(kept), ""))


def link_key(link: str, page: str) -> str:
    """The link without its scheme, and without its host where that is the page's own."""
    address = link.partition("//")[2] or link
    host, slash, rest = address.partition("/")
    return slash + rest if host == page.partition("//")[2].partition("/")[0] and rest else address
