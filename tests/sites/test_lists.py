"""What new pages do to the rest of a site is not told, and all else is."""

import pytest

from tests.sites.markup import article, html, links, words
from tests.sites.rig import added


def link(n):
    return f'<a href="/post/{n}">{words(n)}</a>'


def items(posts):
    return "<ul>" + "".join(f"<li>{link(n)}</li>" for n in posts) + "</ul>"


def cards(posts):
    return "".join(f"<article><h3>{link(n)}</h3><p>{words((n, 0), 14)}.</p></article>" for n in posts)


def paged(posts, head=lambda number: "", tail="", show=items):
    starts = range(0, len(posts), 3)
    return {
        f"/?page={number}" if number > 1 else "/": head(number)
        + show(posts[start : start + 3])
        + tail
        + f'<a href="/?page={number + 1}">Next</a>' * (number < len(starts))
        for number, start in enumerate(starts, 1)
    }


def each(markup):
    return lambda posts: "".join(
        markup.format(n=n, link=link(n), title=words(n), teaser=f"{words((n, 0), 12)}.") for n in posts
    )


def by_month(posts):
    months = dict.fromkeys(n // 4 for n in posts)
    return "".join(
        f"<h2>{month + 1}/2026</h2>" + items(n for n in posts if n // 4 == month) for month in months
    )


def neighbours(posts, n):
    others = [("prev", "Previous", n - 1), ("next", "Next", n + 1)]
    return "".join(f'<a rel="{rel}" href="/post/{m}">{text}</a> ' for rel, text, m in others if m in posts)


# Each gives the main content of its pages from the posts, newest first.
SITES = {
    "the latest few": lambda posts: {"/": items(posts[:4])},
    "the latest few, oldest first": lambda posts: {"/": items(posts[3::-1])},
    "a lead story above the rest": lambda posts: {
        "/": f"<section>{cards(posts[:1])}</section>{items(posts[1:5])}"
    },
    "a lead story and its archive": lambda posts: {
        "/": f'<h2>{link(posts[0])}</h2><p>{words(posts[0], 12)}.</p><p><a href="/all">All</a></p>',
        "/all": items(posts),
    },
    "menus in the same markup": lambda posts: {"/": links("/a", "/b") + items(posts[:4]) + links("/c")},
    "a footer in the same markup": lambda posts: paged(posts, tail=f"<footer>{links('/a', '/b')}</footer>"),
    "whole posts": lambda posts: paged(posts, show=cards),
    "a grid": lambda posts: {
        "/": "".join(f'<div class="row">{cards(posts[n : n + 2])}</div>' for n in (0, 2, 4))
    },
    "a pinned entry": lambda posts: paged(posts, show=lambda some: items([0, *some])),
    "an entry pinned at the bottom": lambda posts: paged(posts, show=lambda some: items([*some, 0])),
    "a last item that leads to the rest": lambda posts: {
        "/": items(posts[:4]).replace("</ul>", '<li><a href="/post/all">View all news</a></li></ul>'),
        "/post/all": items(posts),
    },
    "a note in the last row": lambda posts: paged(
        posts, show=lambda some: f"<table>{each('<tr><td>{link}<td>Roads')(some)}<tr><td>All open.</table>"
    ),
    "two ranked rows for each": lambda posts: paged(
        posts,
        show=lambda some: "<table>{}</table>".format(
            "".join(f"<tr><td>{posts.index(n) + 1}.<td>{link(n)}<tr><td><td>by user{n}" for n in some)
        ),
    ),
    "lines without a box": lambda posts: paged(posts, show=each("<b>{n} May</b><br>{link}<br>{teaser}<hr>")),
    "cards whose link is a picture": lambda posts: paged(
        posts,
        show=each('<div><a href="/post/{n}"><img src="a.png"></a><h3>{title}</h3><p>{teaser}</p></div>'),
    ),
    "long posts in full": lambda posts: paged(
        posts,
        show=each(
            "<article><h2>{link}</h2>"
            + "".join(f"<p>Part {k} of {{title}}.</p>" for k in range(15))
            + "</article>"
        ),
    ),
    "two columns": lambda posts: {"/": f"<div>{items(posts[:6:2])}</div><div>{items(posts[1:6:2])}</div>"},
    "a badge on the newest": lambda posts: {"/": items(posts).replace("</a>", "</a> <b>NEW</b>", 1)},
    "a total": lambda posts: paged(posts, lambda n: f"<p>{len(posts)} notices found</p>"),
    "a total in its heading": lambda posts: paged(posts, lambda n: f"<h2>All vacancies ({len(posts)})</h2>"),
    "an archive that counts": lambda posts: paged(
        posts, tail=f'<div><ul><li><a href="/26">2026</a> ({len(posts)})<li><a href="/25">2025</a></ul></div>'
    ),
    "neighbours in one line": lambda posts: (
        {"/": items(posts)}
        | {
            f"/post/{n}": f"<p>{words((n, 1), 20)}.</p><p>← {link(n - 1)}"
            + f" | {link(n + 1)} →" * (n + 1 in posts)
            for n in posts
        }
    ),
    "by the alphabet": lambda posts: paged(sorted(posts, key=words)),
    "by month": lambda posts: {"/": by_month(posts[:6])},
    "by month and in pages": lambda posts: paged(posts, show=by_month),
    "a count": lambda posts: paged(posts, lambda n: f"<p>Showing {3 * n - 2}-{3 * n} of {len(posts)}</p>"),
    "a count in its heading": lambda posts: {"/": f"<h2>Open tenders ({len(posts)})</h2>{items(posts)}"},
    "a count in a sentence": lambda posts: {"/": f"<p>We have {len(posts)} vacancies.</p>{items(posts)}"},
    "a numbered heading": lambda posts: paged(posts, lambda n: f"<h2>Page {n} of {-(-len(posts) // 3)}</h2>"),
    "categories": lambda posts: {
        "/": f'<a href="/odd">Odd ({len(posts[::2])})</a> <a href="/even">Even</a>' + items(posts[:2]),
        "/odd": items(n for n in posts if n % 2),
        "/even": items(n for n in posts if not n % 2),
    },
    "chained posts": lambda posts: (
        {"/": items(posts[:2])}
        | {f"/post/{n}": f"<p>{words((n, 1), 20)}.</p>{neighbours(posts, n)}" for n in posts}
    ),
    "recent posts beside each": lambda posts: (
        {"/": items(posts)}
        | {
            f"/post/{n}": f"<p>{words((n, 1), 20)}.</p><div><h3>Recent</h3>{items(posts[:3])}</div>"
            for n in posts
        }
    ),
}


@pytest.mark.parametrize("site", SITES)
def test_only_the_new_pages_are_told(rig, site):
    def publish(count):
        contents = SITES[site](list(range(count, 0, -1)))
        rig.pages = {path: html(f"<h1>Norrow news</h1>{main}") for path, main in contents.items()}

    rig.answer = article
    publish(6)
    rig.first()
    for count, new in ((7, ["/post/7"]), (9, ["/post/8", "/post/9"])):
        publish(count)
        assert rig.check_all().events == added(*new)


@pytest.mark.parametrize("words", ["{}", "Page {}"])
@pytest.mark.parametrize("address", ["/{}", "/page/{}", "/page{}.html", "/p?id={}"])
def test_numbered_pages_are_no_pager_where_nothing_else_is_listed(rig, address, words):
    def publish(count):
        entries = (f'<li><a href="{address}">{words}</a></li>'.format(n, n) for n in range(1, count + 1))
        rig.pages["/"] = html(f"<h1>Contents</h1><ul>{''.join(entries)}</ul>")

    rig.answer = lambda path: article(path, links("/deeper"))
    publish(3)
    assert rig.first(depth=1).paths == ["/", *map(address.format, (1, 2, 3))]
    publish(4)
    assert rig.check().events == added(address.format(4))


def test_a_list_that_was_empty(rig):
    rig.pages["/"], rig.answer = (
        html("<h1>Vacancies</h1><p>There are no vacancies at the moment.</p>"),
        article,
    )
    rig.first()
    rig.pages["/"] = html(f"<h1>Vacancies</h1>{links('/cook')}")
    assert rig.check().events == added("/cook")


@pytest.mark.parametrize(
    ("before", "after", "alerted"),
    [
        (items([3, 2, 1]), items([4, 3, 1]), (words(2), None)),
        (items([3, 2, 1]), items([4, 3]), (words(2), None)),
        (items([2, 1]), items([4, 2, 1]) + "<p>Bids close on Friday.</p>", (None, "Bids close on Friday.")),
        (
            f"<p>Apply within 2 days.</p>{items([2, 1])}",
            f"<p>Apply within 3 days.</p>{items([4, 2, 1])}",
            None,
        ),
    ],
)
def test_what_else_happens_to_a_list_is_told(rig, before, after, alerted):
    rig.pages["/"], rig.answer = html(f"<h1>Tenders</h1>{before}"), article
    rig.first()
    rig.pages["/"] = html(f"<h1>Tenders</h1>{after}")
    crawled = rig.check()
    assert crawled.events == [*added("/post/4"), ("page.changed", "/")]
    assert crawled.edits("/") == [alerted or ("Apply within 2 days.", "Apply within 3 days.")]


@pytest.mark.parametrize(
    "line", ["Bids close on {} May", "Fee: {} euros", "Apply within {} days", "Reply within {} working days"]
)
def test_a_number_that_grows_with_a_list_is_not_always_its_length(rig, line):
    def publish(count):
        contents = paged(list(range(count, 0, -1)), lambda n: f"<p>{line.format(count + 10)}</p>" * (n == 1))
        rig.pages = {path: html(f"<h1>Tenders</h1>{main}") for path, main in contents.items()}

    rig.answer = article
    publish(4)
    rig.first()
    publish(5)
    assert rig.check().edits("/") == [(line.format(14), line.format(15))]
