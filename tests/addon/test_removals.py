"""Failures that look like a withdrawal, and are none."""

import pytest

from tests.addon.test_increments import SITEMAP
from tests.support.board import CARDS, jobs
from tests.support.site import Reply

WALL = "<title>Just a moment...</title><h1>Checking your browser before accessing the site.</h1>"


def redirect(path):
    return Reply(status=302, headers={"Location": path})


@pytest.mark.parametrize(
    "instead",
    [
        {f"/job/{n}": redirect("/closed") for n in range(12)} | {"/closed": Reply("Closed", 500)},
        {
            "/list/5": redirect("/list/10"),
            "/list/0": '<a rel="next" href="/list/5">A</a><a rel="next" href="/list/10">B</a>',
        },
        {"/list/5": WALL},
    ],
    ids=["all pages lead to one that fails", "a list leads to another", "a wall stands in for a list"],
)
@pytest.mark.slow
def test_they_remove_nothing(board, instead):
    board.crawl()
    board.site.pages = instead
    board.crawl(WATCHER_ALL="1")
    board.site.pages = {}
    assert (board.crawl(), board.alerts()) == ([], [])


def test_a_page_that_now_redirects_to_its_list_is_gone(board):
    board.crawl()
    board.site.pages["/job/3"] = redirect("/list/5")
    board.crawl(WATCHER_ALL="1")
    assert board.alerts() == [("removed", "J3")]


def test_a_list_that_is_refused_at_its_new_cursor(board):
    board.write(CARDS)
    board.crawl()
    first = board.answer(next(hit for hit in board.site.hits if hit.path == "/list/0")).body
    board.site.pages = {"/list/0": first.replace("/list/5", "/list/5/a"), "/list/5/a": Reply("No", 403)}
    board.crawl()
    assert "HTTP 403" in board.log
    del board.site.pages["/list/5/a"]
    assert (board.crawl(), board.alerts()) == ([], [])


def test_one_of_two_languages_fails(board):
    starts = """
    async def start(self):
        for language in ("de", "en"):
            yield scrapy.Request(self.start_urls[0], headers={"Accept-Language": language}, dont_filter=True)

    def parse("""
    source = CARDS.replace("\n    def parse(", starts).replace("yield from", "#")
    board.write(
        source.replace(
            'card.attrib["id"]', 'card.attrib["id"] + str(response.request.headers["Accept-Language"])'
        )
    )
    assert len(board.crawl()) == 10
    for failing in ("de", "en"):
        board.site.pages["/list/0"] = lambda hit, failing=failing: (
            Reply("Down", 500) if hit.headers["accept-language"] == failing else board.answer(hit)
        )
        board.crawl(RETRY_ENABLED="0")
    assert board.alerts() == []


def test_a_page_stands_in_for_one_of_two_sitemaps(board):
    board.write(SITEMAP.replace('xml"]', 'xml", "BOARD/other.xml"]'))
    board.site.pages["/other.xml"] = Reply(
        f"<urlset><url><loc>{board.site.url('/job/1')}</loc></url></urlset>", type="text/xml"
    )
    board.crawl()
    board.site.pages["/sitemap.xml"] = "<p>Welcome</p>"
    board.crawl()
    assert board.alerts() == []


def test_the_status_that_the_files_pipeline_notes_is_no_change(board):
    board.write(CARDS.replace('"title": title', '"file_urls": [response.urljoin("/job/1")]'))
    board.settings |= {"ITEM_PIPELINES": {"scrapy.pipelines.files.FilesPipeline": 1}, "FILES_STORE": "files"}
    assert board.crawl() == jobs(*range(12))
    assert (board.crawl(), board.alerts()) == ([], [])


@pytest.mark.slow
def test_an_item_that_is_owed_comes_in_its_own_class_though_its_page_is_gone(board):
    board.write(SITEMAP)
    board.write(
        """
        import os

        class Behind:
            def process_item(self, item):
                assert item.id != "J2" or os.path.exists("mended")
                return item
        """,
        "pipes",
    )
    board.crawl(ITEM_PIPELINES={"pipes.Behind": 900})
    (board.watcher.home / "mended").touch()
    del board.salaries[2]
    assert board.crawl(ITEM_PIPELINES={"pipes.Behind": 900}) == ["J2"]
