"""Invented pages, each with words of its own."""

import random

from tests.sites.rig import HOME
from tests.support.site import Reply

_WORDS = (
    "harbour council budget ferry library tender bridge school orchard market museum tunnel clinic river "
    "permit railway festival housing survey garden station airport theatre quarry meadow pension factory "
    "opens delays approves reviews closes expands repairs funds debates plans rejects extends welcomes "
    "northern coastal annual public historic local regional temporary modern rural central western"
)


def words(seed, count=6):
    return " ".join(random.Random(str(seed)).sample(_WORDS.split(), count)).capitalize()


def html(main, *, head="", aside="", lang="en"):
    return (
        f'<!doctype html><html lang="{lang}"><head><title>Norrow</title>{head}</head><body>'
        f"<nav>Menu</nav><main>{main}</main>{aside}<footer>Norrow Ltd</footer></body></html>"
    )


def article(seed, more="", **options):
    paragraphs = "".join(f"<p>{words((seed, n), 14)}.</p>" for n in range(3))
    return html(f"<article><h1>{words(seed)}</h1>{paragraphs}{more}</article>", **options)


def links(*paths):
    return "<ul>" + "".join(f'<li><a href="{path}">{words(path)}</a></li>' for path in paths) + "</ul>"


def index(*paths, **options):
    return html(f"<h1>Notices from Norrow</h1>{links(*paths)}", **options)


def redirect(target):
    return Reply(status=301, headers={"Location": target})


def sitemap(entries, kind="url"):
    """`entries` are paths, or map paths to their lastmod."""
    dates = entries if isinstance(entries, dict) else dict.fromkeys(entries)
    body = "".join(
        f"<{kind}><loc>{HOME}{path}</loc>{f'<lastmod>{date}</lastmod>' if date else ''}</{kind}>"
        for path, date in dates.items()
    )
    root = "urlset" if kind == "url" else "sitemapindex"
    text = f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{body}</{root}>'
    return Reply(text, type="application/xml")


def rss(paths):
    items = "".join(f"<item><title>{words(p)}</title><link>{HOME}{p}</link></item>" for p in paths)
    return Reply(f'<rss version="2.0"><channel><title>News</title>{items}</channel></rss>', type="text/xml")


def atom(paths):
    entries = "".join(
        f'<entry><title>{words(p)}</title><id>{p}</id><link href="{p}"/></entry>' for p in paths
    )
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title>{entries}</feed>'
    return Reply(feed, type="application/atom+xml")
