import threading

from tests.support.documents import HTML, shop, version_of
from tests.support.site import Reply
from watcher.api import Watcher
from watcher.cli.first_look import look_at
from watcher.documents.advertised import advertised_feeds

LINK = '<link rel="alternate" type="application/rss+xml" title="News" href="/feed.xml">'
OTHERS = """<link rel="alternate" hreflang="fr" href="/fr">
<link rel="alternate" type="text/csv" href="javascript:x">
<link rel="alternate" type="application/json" href="/wp-json/wp/v2/pages/2">
<script type="application/ld+json">{"@type": "Dataset", "name": "Prices",
"distribution": [{"encodingFormat": "CSV", "contentUrl": "all.csv"}]}</script>"""


def test_feeds_and_data_sets_are_found():
    assert advertised_feeds(version_of(shop("", LINK + LINK + OTHERS), HTML)) == [
        ("News", "https://example.com/feed.xml"),
        ("Prices (CSV)", "https://example.com/all.csv"),
    ]


def test_add_points_one_out_and_keeps_to_robots_txt(watcher, site):
    watcher.variables["WATCHER_LOOK"] = "1"
    site.pages["/robots.txt"] = Reply("User-agent: *\nDisallow: /closed", type="text/plain")
    site.pages["/page"] = site.pages["/closed"] = shop("", LINK)
    said = watcher.run("add", site.url(), site.url("/closed"), site.url("/missing")).stdout
    assert (said.count("Added"), said.count(f"News {site.url('/feed.xml')}")) == (3, 1)
    assert f"{site.url('/missing')} gives no usable page now: HTTP 404" in said
    assert sorted(site.take_paths()) == ["/missing", "/page"]


def test_a_page_that_never_answers_is_given_up(workspace, site, capsys):
    site.default = Reply(shop("", LINK), hold=threading.Event())
    look_at([Watcher(workspace).add(site.url()).watch], seconds=0.1)
    site.default.hold.set()
    assert capsys.readouterr().out == ""
