"""The web page as a browser without JavaScript uses it: links, and forms as they are written."""

from lxml import html
from starlette.testclient import TestClient

from watcher.api import Watcher
from watcher.web.access import Access
from watcher.web.app import create_app
from watcher.web.state import Server

HOME = "http://127.0.0.1:8787"


def words(element):
    return " ".join(element.text_content().split())


class Visitor:
    def __init__(self, workspace):
        self.server = Server(Watcher(workspace), Access(Watcher(workspace).browse))
        self.app = create_app(self.server)
        self.http = TestClient(self.app, base_url=HOME)

    def open(self, address, status=200):
        return self._land(self.http.get(address), status)

    def follow(self, text):
        return self.open(self._the("a", text).get("href"))

    def press(self, text, status=200, files=None, nth=0, **typed):
        button = self._the("button", text, nth)
        form = next(button.iterancestors("form"))
        fields = {}
        for name, value in form.form_values():
            fields.setdefault(name, []).append(value.removeprefix("\n"))
        fields |= {button.get("name"): button.get("value")} if button.get("name") else {}
        address = form.get("action") or self.address
        if form.method == "GET":
            return self._land(self.http.get(address, params=fields | typed), status)
        return self._land(self.http.post(address, data=fields | typed, files=files), status)

    def texts(self, selector):
        return [words(element) for element in self.tree.cssselect(selector)]

    @property
    def text(self):
        return self.texts("main")[0]

    @property
    def note(self):
        return self.texts(".note")[0]

    def api(self, path, method="GET", status=200, **body):
        reply = self.http.request(method, f"/api/v1{path}", json=body or None)
        assert reply.status_code == status, reply.text
        return reply.json() if reply.content else None

    def _the(self, tag, text, nth=0):
        return [
            element for element in self.tree.cssselect(f"main {tag}, footer {tag}") if text in words(element)
        ][nth]

    def _land(self, reply, status):
        assert reply.status_code == status, words(html.fromstring(reply.text))[:500]
        self.reply, self.address, self.tree = reply, str(reply.url), html.fromstring(reply.text)
        return self
