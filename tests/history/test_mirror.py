import json
from dataclasses import replace

import pytest
from sqlalchemy import update

from tests.support.engine import ABSENT, engine
from tests.support.site import Reply, page
from watcher.errors import WatcherError
from watcher.history import mirror as mirroring
from watcher.store import schema

SITE = "https://example.com/"


def article(topic, more="", foot="Privacy"):
    return (
        f"<title>{topic} | Norrow</title><nav><a href=/>Home</a></nav><main><h1>All about {topic}</h1>"
        f"<p>The harbour looks after its {topic} all year, and says here how it does so.</p>{more}</main>"
        f"<footer>{foot}</footer>"
    )


class Mirror:
    def __init__(self, workspace, cli, folder):
        self.workspace, self.cli, self.folder = workspace, cli, folder
        self.pages = {path: article(path) for path in ("gates", "docs/keels", "docs/hulls")}

    def check(self):
        def answer(request):
            path = request.url.removeprefix(SITE)
            if path == "sitemap.xml":
                return Reply(f"<urlset><url><loc>{SITE}gates</loc></url></urlset>", type="text/xml")
            index = page("".join(f"<p><a href=/{path}>Chapter {path}</a>" for path in self.pages))
            return Reply(self.pages[path]) if path in self.pages else ABSENT if path else Reply(index)

        quick = replace(self.workspace, settings=replace(self.workspace.settings, delay=0))
        engine(quick, answer).check(SITE, everything=True, notify=False)

    def run(self):
        (counts,) = self.cli.lines("mirror", SITE, self.folder)
        return {what: count for what, count in counts.items() if count}

    def files(self):
        found = (path for path in self.folder.rglob("*") if path.is_file() and path.name[0] != ".")
        return {path.relative_to(self.folder).as_posix(): path.read_text("utf-8") for path in found}

    def set(self, path, **values):
        with self.workspace.database.write() as connection:
            connection.execute(update(schema.pages).where(schema.pages.c.url == SITE + path).values(values))


@pytest.fixture
def mirror(watcher, workspace, cli, tmp_path):
    watcher.configure(
        {"url": SITE, "kind": "site", "sitemaps": [f"{SITE}sitemap.xml"]}, "https://example.org/"
    )
    made = Mirror(workspace, cli, tmp_path / "out" / "mirror")
    assert "no stored page" in cli.refusal("mirror", SITE, made.folder)
    made.pages["copy"] = made.pages["gates"]
    made.check()
    return made


def test_a_mirror_follows_its_site(mirror, monkeypatch):
    assert mirror.run() == {"written": 4}
    before = mirror.files()
    assert set(before) - {"gates.md", "copy.md"} == {"index.md", "docs/keels.md", "docs/hulls.md"}
    _, front, text = before["docs/keels.md"].split("---\n")
    assert front.startswith(f'url: "{SITE}docs/keels"\ntitle: "All about docs/keels"\ntime: "20')
    assert text.startswith("\n# All about docs/keels\n\nThe harbour")
    assert "Privacy" not in text

    mirror.pages["docs/keels"] = article("docs/keels", "<p>Twice a year.</p>")
    mirror.pages["docs/hulls"] = article("docs/hulls", foot="Privacy and cookies")
    mirror.check()
    assert mirror.run() == {"written": 1, "unchanged": 3}
    assert "Twice a year." in mirror.files()["docs/keels.md"]

    (mirror.folder / "index.md").unlink()
    assert mirror.run() == {"written": 1, "unchanged": 3}
    monkeypatch.delattr(mirroring, "open_version")  # nothing is read again
    for path in ("docs/keels", "docs/hulls"):
        mirror.set(path, result="removed")
    assert mirror.run() == {"deleted": 2, "unchanged": 2}
    assert not (mirror.folder / "docs").exists()


def test_a_moved_page_s_file_moves(mirror):
    mirror.run()
    mirror.set("docs/keels", url=f"{SITE}keels")
    assert mirror.run() == {"written": 1, "deleted": 1, "unchanged": 3}
    assert "keels.md" in mirror.files()


def test_other_people_s_files_are_left_alone(mirror, caplog):
    (mirror.folder / "docs").mkdir(parents=True)
    for name in ("index.md", "docs/notes.md"):
        (mirror.folder / name).write_text("mine")
    assert mirror.run() == {"written": 4}
    (mirror.folder / "docs/keels.md").write_text("mine")
    for path in ("", "docs/keels", "docs/hulls"):
        mirror.set(path, result="removed")
    assert mirror.run() == {"deleted": 2, "unchanged": 1}
    assert [mirror.files()[name] for name in ("index.md", "docs/notes.md", "docs/keels.md")] == ["mine"] * 3
    assert "keels.md stays" in caplog.text


def test_nothing_outside_the_folder_is_touched(mirror, cli, tmp_path):
    mirror.folder.mkdir(parents=True)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (mirror.folder / "docs").symlink_to(elsewhere)
    assert "symbolic link" in cli.refusal("mirror", SITE, mirror.folder)
    assert not list(elsewhere.iterdir())
    assert "holds the mirror of" in cli.refusal("mirror", "https://example.org/", mirror.folder)
    listed = {"watch": SITE, "files": {"x": ["../other.md", "", ""]}}
    for damaged in (json.dumps(listed), "{", "[]"):
        (mirror.folder / ".watcher-mirror.json").write_text(damaged)
        assert "is damaged" in cli.refusal("mirror", SITE, mirror.folder)
    assert "is a file" in cli.refusal("mirror", SITE, mirror.folder / ".watcher-mirror.json")


def test_a_run_that_failed_is_taken_up_again(mirror):
    mirror.folder.mkdir(parents=True)
    (mirror.folder / "docs").write_text("in the way")
    with pytest.raises(WatcherError, match="docs cannot be written"):
        mirror.run()
    (mirror.folder / "docs").unlink()
    assert sum(mirror.run().values()) == len(mirror.files()) == 4


def test_a_damaged_version_costs_one_page(mirror, caplog):
    with mirror.workspace.database.write() as connection:
        keels = schema.snapshots.c.url == f"{SITE}docs/keels"
        connection.execute(update(schema.snapshots).where(keels).values(body=b"damaged"))
    assert mirror.run() == {"written": 3, "skipped": 1}
    assert "docs/keels is skipped" in caplog.text


def test_a_spider_s_items(board, cli, tmp_path):
    board.crawl()
    cli.run("mirror", "jobs", tmp_path / "jobs")
    assert len(list((tmp_path / "jobs").glob("*.md"))) == 12
    assert "- salary: 30003\n" in (tmp_path / "jobs" / "J3.md").read_text()
    assert "- salary: 30003\n" in cli.run("show", "jobs", "--markdown")
    assert "Name one of its items" in cli.refusal("show", "jobs", "--evidence", tmp_path / "e.html")
    cli.run("show", "jobs#J3", "--evidence", tmp_path / "e.html")
    assert "salary: 30003" in (tmp_path / "e.html").read_text("utf-8")
    cli.run("export", "-o", tmp_path / "jobs.warc")
    assert (tmp_path / "jobs.warc").read_bytes().count(b"WARC-Type: conversion") == 12
    del board.salaries[3]
    board.crawl()
    assert cli.lines("mirror", "jobs", tmp_path / "jobs")[0]["deleted"] == 1
