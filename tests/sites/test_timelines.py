import pytest

from tests.sites.markup import article, html, index, links, words
from tests.sites.rig import added

SIZE = 4
_MENU = '<div><ul><li><a href="https://other.example/">Partners</a></li><li>Imprint</li></ul></div>'
ADDRESSES = {
    "query": lambda n, posts: f"/news?page={n + 1}" if n else "/news",
    "from zero": lambda n, posts: f"/news?page={n}" if n else "/news",
    "folder": lambda n, posts: f"/news/page/{n + 1}/" if n else "/news/",
    "file": lambda n, posts: f"/news/index_{n + 1}.html" if n else "/news/index.html",
    "offset": lambda n, posts: f"/list.php?cat=3&start={n * SIZE}" if n else "/list.php?cat=3",
    "bare number": lambda n, posts: f"/{n * SIZE}",
    "short name": lambda n, posts: f"/news?p={n + 1}" if n else "/news",
    "unknown name": lambda n, posts: f"/news?blatt={n + 1}" if n else "/news",
    "numbered folder": lambda n, posts: f"/news/{n + 1}" if n else "/news",
    "another folder": lambda n, posts: f"/archive/{n + 1}" if n else "/",
    "a name of its own": lambda n, posts: f"/l{n}.htm" if n else "/",
    "glued": lambda n, posts: f"/news{n + 1}.html" if n else "/news.html",
    "spelled out": lambda n, posts: f"/news?page={n + 1}",
    "cursor": lambda n, posts: f"/news?before={posts[n * SIZE - 1]}" if n else "/news",
    "token": lambda n, posts: f"/news?from=x{posts[n * SIZE - 1]:x}q" if n else "/news",
}
PAGERS = {
    "rel": lambda n, to: f'<a rel="next" href="{to[n + 1]}">Older</a>' if to[n + 1 :] else "",
    "words": lambda n, to: (
        "<p>"
        + (f'<a href="{to[n - 1]}">« Newer posts</a> ' if n else "")
        + (f'<a href="{to[n + 1]}">Older posts »</a>' if to[n + 1 :] else "")
        + "</p>"
    ),
    "numbers": lambda n, to: (
        '<div class="pages">'
        + " ".join(f"<b>{i + 1}</b>" if i == n else f'<a href="{a}">{i + 1}</a>' for i, a in enumerate(to))
        + "</div>"
    ),
    "window": lambda n, to: (
        f"<nav><span>Page {n + 1} of {len(to)}</span><ul>"
        + "".join(f'<li><a href="{a}">{i + 1}</a></li>' for i, a in enumerate(to) if abs(i - n) < 2)
        + (f'<li><a href="{to[n + 1]}">›</a></li><li><a href="{to[-1]}">Last</a></li>' if to[n + 1 :] else "")
        + "</ul></nav>"
    ),
    "chinese": lambda n, to: f'<div><a href="{to[n + 1]}">下一页</a></div>' if to[n + 1 :] else "",
    "own words": lambda n, to: f'<a href="{to[n + 1]}">Browse earlier notices</a>' if to[n + 1 :] else "",
}
ENTRIES = {
    "items": ("<ul>{}</ul>", '<li><a href="{url}">{title}</a></li>'),
    "numbered titles": ("<ul>{}</ul>", '<li><a href="{url}">Post {n}</a></li>'),
    "dated items": ("<ol>{}</ol>", '<li>{n} May 2026: <a href="{url}">{title}</a> ({teaser})</li>'),
    "cards": (
        "{}",
        '<article><h2><a href="{url}">{title}</a></h2><time>{n} May</time><p>{teaser}</p></article>',
    ),
    "one teaser for all": (
        "{}",
        '<article><h2><a href="{url}">Post {n}</a></h2><p>Yet another notice.</p></article>',
    ),
    "read more": (
        "{}",
        '<div class="post"><h3>{title}</h3><p>{teaser}</p><a href="{url}">Read more</a></div>',
    ),
    "inline more": ("{}", '<div><h3>{title}</h3><p>{teaser} <a href="{url}">More</a></p></div>'),
    "linked cards": ("<div>{}</div>", '<a href="{url}"><h3>{title}</h3><p>{teaser}</p></a>'),
    "loose headings": ("{}", '<h2><a href="{url}">{title}</a></h2><p>{teaser}</p>'),
    "loose more": ("{}", '<h2>{title}</h2><p>{teaser}</p><p><a href="{url}">Continue reading</a></p>'),
    "rows": (
        "<table><tr><th>Date</th><th>Notice</th><th>Unit</th></tr>{}</table>",
        '<tr><td>2026-05-{n:02}</td><td><a href="{url}">{title}</a></td><td>Planning</td></tr>',
    ),
    "ranked rows": (
        "<table>{}</table>",
        '<tr><td>{rank}.</td><td>{title}</td><td><a href="{url}">View</a></td></tr>',
    ),
    "definitions": ("<dl>{}</dl>", '<dt><a href="{url}">{title}</a></dt><dd>{teaser}</dd>'),
    "date first": ("<dl>{}</dl>", '<dt>{n} May 2026</dt><dd><a href="{url}">{title}</a></dd>'),
    "lines": ("<p>{}</p>", '<a href="{url}">{title}</a><br>'),
    "bare links": ("{}", '<a href="{url}">{title}</a> '),
    "paragraphs": ("{}", '<p><a href="{url}">{title}</a> – {teaser}</p>'),
}
COMMENTS = {
    "boxes": ("{}", '<div class="comment"><b>user{n}</b><p>{teaser}</p></div>'),
    "items": ("<ol>{}</ol>", "<li>{teaser}</li>"),
    "paragraphs": ("{}", "<p>{teaser}</p>"),
}


class Timeline:
    def __init__(self, rig, address="query", pager="words", entries=ENTRIES["items"], count=15):
        self.rig, self.posts, self.teasers = rig, list(range(count, 0, -1)), {}
        self._address, self._pager, self._entries = ADDRESSES[address], PAGERS[pager], entries
        rig.answer = lambda path: article(path) if path.startswith("/post/") else None
        self.publish(0)

    def publish(self, count, *, at_end=False):
        """Returns the new posts' paths."""
        new = list(range(max(self.posts) + count, max(self.posts), -1))
        self.posts = self.posts + new[::-1] if at_end else new + self.posts
        self.paths = [self._address(n, self.posts) for n in range(-(-len(self.posts) // SIZE))]
        for n, path in enumerate(self.paths):
            entries = "".join(map(self._entry, self.posts[n * SIZE : (n + 1) * SIZE]))
            pager = self._pager(n, self.paths)
            self.rig.pages[path] = html(
                f"<h1>Latest</h1>{self._entries[0].format(entries)}{pager}", aside=_MENU
            )
        return [f"/post/{n}" for n in new]

    def _entry(self, n):
        teaser = self.teasers.get(n, f"{words((n, 'teaser'), 10)}.")
        rank = self.posts.index(n) + 1
        return self._entries[1].format(n=n, url=f"/post/{n}", title=words(n), teaser=teaser, rank=rank)


def posts_among(paths):
    return sorted(path for path in paths if path.startswith("/post/"))


def yields_just_its_new_entries(rig, timeline, asks_after_leavers=False):
    first = rig.first(timeline.paths[0], depth=1)
    assert posts_among(first.paths) == sorted(f"/post/{n}" for n in timeline.posts)

    new = timeline.publish(6)
    second = rig.check()
    assert posts_among(second.paths) == sorted(new) or asks_after_leavers
    assert second.events == added(*new)
    assert timeline.paths[3] not in second.paths, "the third page brought nothing new"
    assert rig.check_all().events == [], "the pages further back have only shifted"


@pytest.mark.parametrize("address", ADDRESSES)
def test_any_address_of_later_pages(rig, address):
    yields_just_its_new_entries(rig, Timeline(rig, address))


@pytest.mark.parametrize("address", ["from zero", "numbered folder"])
@pytest.mark.parametrize("pager", [name for name in PAGERS if name != "words"])
def test_any_pager(rig, address, pager):
    yields_just_its_new_entries(rig, Timeline(rig, address, pager))


def test_numbers_that_lead_into_another_folder(rig):
    yields_just_its_new_entries(rig, Timeline(rig, "another folder", "numbers"), asks_after_leavers=True)


@pytest.mark.parametrize("entries", ENTRIES)
def test_any_markup_of_entries(rig, entries):
    timeline = Timeline(rig, "bare number", "rel", ENTRIES[entries], count=6)
    rig.first("/0")
    for count in (5, 1):
        new = timeline.publish(count)
        assert rig.check_all().events == added(*new)


@pytest.mark.parametrize("entries", ["cards", "loose headings", "paragraphs", "loose more"])
def test_an_edit_among_new_entries_is_still_told(rig, entries):
    timeline = Timeline(rig, entries=ENTRIES[entries], count=6)
    timeline.teasers[6] = "Bids are due within 30 days."
    timeline.publish(0)
    rig.first("/news")
    timeline.teasers[6] = "Bids are due within 14 days."
    new = timeline.publish(1)
    crawled = rig.check()
    assert crawled.events == [*added(*new), ("page.changed", "/news")]
    [(before, after)] = crawled.edits("/news")
    assert "30 days" in before
    assert "14 days" in after


@pytest.mark.parametrize("link", ["Download", "{n}"])
def test_entries_without_titles_are_read_to_the_end(rig, link):
    timeline = Timeline(
        rig, pager="rel", entries=("<ul>{}</ul>", f'<li><a href="{{url}}">{link}</a>'), count=11
    )
    assert len(posts_among(rig.first("/news").paths)) == len(timeline.posts)


def test_an_entry_that_is_edited_on_its_way_to_the_next_page(rig):
    timeline = Timeline(
        rig, entries=("<ul>{}</ul>", '<li><h3><a href="{url}">{title}</a></h3><p>{teaser}'), count=7
    )
    timeline.teasers = dict.fromkeys(range(9), "Open") | {7: "Cancelled"}
    timeline.publish(0)
    rig.first("/news")
    timeline.teasers[4] = "Cancelled"
    timeline.publish(1)
    assert [after for _, after in rig.check().edits("/news?page=2")] == ["Cancelled"]


def test_an_old_entry_that_returns_to_the_top_is_not_withdrawn(rig):
    timeline = Timeline(rig, count=12)
    rig.first("/news")
    timeline.posts.remove(3)
    timeline.posts.insert(0, 3)
    new = timeline.publish(1)
    assert rig.check_all().events == added(*new)


def test_a_list_that_loses_its_last_page_is_not_failing(rig):
    timeline = Timeline(rig, count=SIZE + 1)
    rig.first("/news")
    timeline.posts.remove(4)
    del rig.pages["/news?page=2"]
    timeline.publish(0)
    assert [rig.check_all().events for _ in range(3)] == [[("page.changed", "/news")], [], []]


def test_a_new_article_of_two_pages_is_one_event(rig):
    rig.pages["/"] = index()
    rig.first()
    rig.pages |= {"/": index("/a"), "/a": article(1, '<a href="?page=2">Next</a>'), "/a?page=2": article(2)}
    crawled = rig.check()
    assert ("/a?page=2" in crawled.paths, crawled.events) == (True, added("/a"))


def test_a_withdrawn_entry_is_told_once(rig):
    timeline = Timeline(rig, count=10)
    rig.first("/news")
    timeline.posts.remove(9)
    timeline.publish(0)
    crawled = rig.check_all()
    assert crawled.events == [("page.changed", "/news")]
    assert crawled.edits("/news") == [(words(9), None)]


@pytest.mark.parametrize("pager", ["words", "numbers"])
def test_a_list_that_grows_at_its_end(rig, pager):
    timeline = Timeline(rig, pager=pager, count=7)
    rig.first("/news")
    new = timeline.publish(7, at_end=True)
    assert rig.check_all().events == added(*new)


@pytest.mark.parametrize("at_end", [False, True])
@pytest.mark.parametrize("comments", COMMENTS)
def test_a_thread_yields_just_its_new_comments(rig, comments, at_end):
    timeline = Timeline(rig, entries=COMMENTS[comments], count=11)
    rig.first("/news")
    timeline.publish(6, at_end=at_end)
    crawls = [rig.check(), rig.check_all()]
    edits = [edit for crawled in crawls for path in crawled.lines for edit in crawled.edits(path)]
    assert {before for before, _ in edits} == {None}
    alerted = sorted(after.partition(" · ")[0] for _, after in edits if not after.startswith("user"))
    assert alerted == sorted(f"{words((n, 'teaser'), 10)}." for n in range(12, 18))
    assert {kind for crawled in crawls for kind, _ in crawled.events} == {"page.changed"}


def test_new_pages_only_never_fetches_an_article_twice(rig):
    timeline = Timeline(rig, count=6)
    rig.first("/news", new_pages_only=True)
    new = timeline.publish(5)
    crawled = rig.check_all()
    assert crawled.events == added(*new)
    assert posts_among(crawled.paths) == sorted(new)
    assert posts_among(rig.check_all().paths) == []


@pytest.mark.parametrize(
    "around",
    [
        f"<div>{links('/', '/about', '/contact')}</div>{{}}",
        f"{{}}{links('/', '/post/1', '/post/2')}",
    ],
    ids=["a menu", "its neighbours"],
)
def test_new_pages_only_takes_no_short_article_for_a_list(rig, around):
    rig.pages["/"] = index("/post/1", "/post/2")
    rig.answer = lambda path: html(around.format(f"<h1>Notice</h1><p>This is {path}.</p>"))
    rig.first(new_pages_only=True)
    assert posts_among(rig.check_all().paths) == []


@pytest.mark.parametrize("at_first", [0, 1, 3])
def test_new_pages_only_comes_back_to_any_section(rig, at_first):
    def publish(count):
        teaser = "<h2>{}</h2><p>{}. <a href='/post/{}'>Read more</a></p>"
        entries = "".join(teaser.format(words(n), words((n, 0), 30), n) for n in range(count))
        short = links("/post/0") if count == 1 else "<p>There are no vacancies at the moment.</p>"
        rig.pages["/jobs"] = html(f"<h1>Jobs</h1>{entries if count > 1 else short}")

    rig.pages["/"], rig.answer = index("/jobs"), article
    publish(at_first)
    rig.first(new_pages_only=True)
    publish(4)
    assert rig.check_all().events == added(*(f"/post/{n}" for n in range(at_first, 4)))


@pytest.mark.parametrize(
    ("pager", "entries", "at_first", "counts"),
    [
        ("words", "items", 3, [14]),
        ("rel", "items", SIZE, [SIZE, SIZE + 1]),
        ("numbers", "cards", SIZE, [1]),
        ("words", "read more", 1, [5]),
        ("words", "date first", SIZE + 1, [5]),
    ],
)
def test_a_list_that_outgrows_its_pages(rig, pager, entries, at_first, counts):
    timeline = Timeline(rig, pager=pager, entries=ENTRIES[entries], count=at_first)
    rig.first("/news")
    for count in counts:
        new = timeline.publish(count)
        assert rig.check().events == added(*new)


def test_a_list_of_a_section_below_the_seed(rig):
    timeline = Timeline(rig, "numbered folder", "rel", count=9)
    rig.pages["/"] = article("home", '<a href="/news">News</a>')
    rig.first(depth=2)
    assert rig.coverage.fetched == 1 + 3 + 9
    new = timeline.publish(5)
    assert rig.check_all().events == added(*new)
