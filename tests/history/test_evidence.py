import base64
import hashlib
import time
from datetime import UTC, datetime

import lxml.html
import pytest
from sqlalchemy import delete, insert, update

from tests.support.offline import URL
from tests.support.past import DAY, Past
from tests.support.site import Reply, page, terms
from watcher.store.schema import checked_days, snapshots, versions


@pytest.fixture
def evidence(cli, tmp_path):
    def read(*when):
        cli.run("show", URL, *when, "--evidence", tmp_path / "evidence.html")
        document = lxml.html.fromstring((tmp_path / "evidence.html").read_bytes())
        facts = {th.text: " ".join(th.getnext().text_content().split()) for th in document.iter("th")}
        return document, facts

    return read


def test_the_file_holds_the_whole_page_as_text(watcher, workspace, evidence):
    watcher.configure({"url": URL, "select": "ol"})
    html = page(
        "<p>&lt;script&gt;go()&lt;/script&gt;</p><ol start=3><li>Pay 条款</ol><img src=//example.org/a>"
    )
    Past(workspace).saw(Reply(html, headers={"X-Note": "<img src=x>", "Set-Cookie": "id=secret"}))
    document, facts = evidence()
    assert (facts["Address"], facts["SHA-256"]) == (URL, hashlib.sha256(html.encode()).hexdigest())
    (link,) = document.iter("a")
    assert base64.b64decode(link.get("href").partition(",")[2]) == html.encode()
    text = document.text_content()
    for words in ("HTTP 200", "X-Note: <img src=x>", "<script>go()</script>", "3. Pay 条款", "only a part"):
        assert words in text
    assert "secret" not in text
    assert not list(document.iter("script", "img"))


def test_it_claims_only_the_days_on_which_the_version_was_found(watcher, workspace, evidence):
    watcher.configure(URL)
    past = Past(workspace)
    for days, ago in ((30, 20), (14, 10), (7, 5)):
        past.saw(terms(days), ago)
    first, second, _ = (int(info.time // DAY) for info in past.versions())
    with workspace.database.write() as connection:
        runs = [(first, first + 2), (first + 5, first + 5), (second - 2, int(time.time() // DAY) - 2)]
        rows = [{"page_id": past.page().id, "first": start, "last": end} for start, end in runs]
        connection.execute(insert(checked_days), rows)
        connection.execute(update(snapshots).values(status=None, headers=None))

    document, facts = evidence("15d")
    days = [
        datetime.fromtimestamp(n * DAY, UTC).date()
        for n in (first, first + 2, first + 5, second - 2, second - 1)
    ]
    assert facts["Found unchanged"].startswith("{} to {}, {}, {} to {} On each".format(*days))
    assert "within 30 days" in document.text_content()
    assert "were not recorded" in document.text_content()

    with workspace.database.write() as connection:
        connection.execute(delete(versions).where(versions.c.number == 2))
    assert not {"Found unchanged", "Next version", "Last found"} & set(evidence("1")[1])
