"""The reasons are the real ones, so that a new wording of one cannot lose its plain words unseen."""

import pytest
from scrapy import exceptions

from tests.support.offline import URL
from tests.support.site import page, terms
from watcher.config.settings import Settings
from watcher.download.faults import fetch_for
from watcher.model.pages import Fetch


def fault(error):
    return fetch_for(error, Settings())


@pytest.mark.parametrize(
    ("fetched", "options", "said"),
    [
        (fault(exceptions.DownloadTimeoutError()), {}, "The site takes too long to answer"),
        (fault(exceptions.DownloadConnectionRefusedError()), {}, "The site does not answer"),
        (fault(exceptions.DownloadCancelledError()), {}, "The page is larger than watcher’s limit"),
        (page("Checking your browser before accessing.", "Just a moment..."), {}, "The site does not let"),
        ('<div id="app"></div><script src="a.js"></script>', {}, "The page is empty until its scripts"),
        (terms(), {"select": "#none"}, "The part that is watched is not on the page"),
        (terms(), {"kind": "price"}, "No price can be found on the page"),
    ],
)
def test_a_failure_is_told_in_plain_words_with_its_reason_below(
    watcher, web, offline, fetched, options, said
):
    watcher.configure({"url": URL, **options})
    reason = [offline.check(fetched) for _ in range(3)][-1]["reason"]
    assert said in web.open("/").texts(".lead")[0]
    assert web.follow(said).note.startswith(said)
    assert reason[1:] in web.open("/watches/1").note
    assert web.open("/status").follow("1 watch failing").texts(".rows .problem")[0].startswith(said)


def test_a_reason_without_plain_words_is_shown_as_it_is(watcher, web, offline):
    watcher.configure(URL)
    offline.check(Fetch(418, refusal="failed", reason="HTTP 418 I'm a Teapot"))
    assert web.open("/watches/1").note == "HTTP 418 I'm a Teapot."
