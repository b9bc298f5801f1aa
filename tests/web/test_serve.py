"""`watcher serve` as a process, with the processes that it starts."""

import re
import subprocess

import httpx
from lxml import html

from tests.support.command import BIN
from tests.support.servers import until
from tests.support.site import Reply, terms
from watcher.locks import is_taken


def test_it_refuses_other_addresses_without_a_password(watcher):
    assert "needs a password" in watcher.run("serve", "--host", "0.0.0.0", "--port", 0, code=2).stderr


def test_a_redirect_to_a_private_address_is_not_followed(watcher, workspace, new_site):
    public, private = new_site(), new_site()
    private.pages["/page"] = terms()
    public.pages["/page"] = Reply(status=302, headers={"Location": private.url()})
    watcher.configure(public_networks=[f"{public.host}/32"])
    subprocess.run([BIN / "watcher", "password"], input=b"correct horse\n", env=watcher.env, check=True)
    token = watcher.run("token").stdout.strip()
    server = watcher.start("serve", "--port", 0)
    home = until(lambda: re.search(r"http://127\.0\.0\.1:\d+", server.log.read_text()), "it listens")[0]
    with httpx.Client(base_url=home, trust_env=False, timeout=60, follow_redirects=True) as http:
        assert http.get("/api/v1/watches").status_code == 401
        http.headers["Authorization"] = f"Bearer {token}"

        http.post("/api/v1/watches", json={"url": public.url()})
        assert "private" in until(lambda: http.get("/api/v1/watches/1").json()["page"]["reason"], "a check")

        csrf = html.fromstring(http.get("/add").text).cssselect("[name=csrf]")[0].value
        draft = http.post("/add", data={"csrf": csrf, "url": public.url()}).url
        until(lambda: "refresh" not in http.get(draft).headers, "the preview is fetched")
        assert "private" in html.fromstring(http.get(draft).text).cssselect(".note")[0].text_content()
    assert (public.take_paths(), private.hits) == (["/page", "/page"], [])

    assert is_taken(workspace, "run")
    server.kill()
    until(lambda: not is_taken(workspace, "run"), "the checks end with the server")
