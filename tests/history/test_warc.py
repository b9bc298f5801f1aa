import gzip

import pytest
from sqlalchemy import update
from warcio.archiveiterator import ArchiveIterator

from tests.support.offline import URL
from tests.support.past import Past
from tests.support.site import Reply, terms
from watcher.store.schema import snapshots


@pytest.fixture
def past(watcher, workspace, database, database_url, monkeypatch):
    watcher.configure(URL)
    past = Past.on(workspace, database, database_url, monkeypatch)
    past.saw(terms(30), 20)
    past.saw(
        Reply(gzip.compress(terms(14).encode()), headers={"Content-Encoding": "gzip", "X-Name": "é"}), 10
    )
    past.saw(terms(7))
    return past


def records(file):
    with file.open("rb") as stream:
        found = [(r, r.content_stream().read()) for r in ArchiveIterator(stream, check_digests="raise")]
    assert found[0][0].rec_type == "warcinfo"
    return found[1:]


def test_warcio_reads_every_version_back(past, cli, tmp_path):
    cli.run("export", "-o", file := tmp_path / "all.warc.gz")
    assert gzip.decompress(file.read_bytes()).startswith(b"WARC/1.1")
    found = records(file)
    assert [body.decode() for _, body in found] == [terms(days) for days in (30, 14, 7)]
    dates = [line["time"] for line in cli.lines("history", URL)]
    assert [record.rec_headers["WARC-Date"] for record, _ in found] == dates
    record, body = found[1]
    assert (record.rec_headers["WARC-Target-URI"], record.http_headers.get_statuscode()) == (URL, "200")
    assert (record.http_headers["Content-Encoding"], record.http_headers["X-Name"]) == (None, "é")
    assert record.http_headers["Content-Length"] == str(len(body))

    cli.run("export", URL, "--since", "15d", "-o", file := tmp_path / "some.WARC")
    assert file.read_bytes().startswith(b"WARC/1.1")
    assert len(records(file)) == 2
    assert "Leave --what out" in cli.refusal("export", "--what", "prices", "-o", file)


def test_no_header_is_made_up_and_a_damaged_version_is_skipped(past, cli, tmp_path, caplog):
    with past.workspace.database.write() as connection:
        connection.execute(update(snapshots).values(status=None, headers=None))
        connection.execute(update(snapshots).where(snapshots.c.chain == 2).values(body=b"damaged"))
    cli.run("export", "-o", file := tmp_path / "all.warc.gz")
    assert [(r.rec_type, r.content_type[:9], body.decode()) for r, body in records(file)] == [
        ("resource", "text/html", terms(days)) for days in (30, 14)
    ]
    assert "Version 3 of" in caplog.text
