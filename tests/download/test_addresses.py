import json

from tests.support.command import PROJECT
from tests.support.site import Reply, page, terms


def crawl(watcher, names):
    watcher.variables |= {"LISTED_NAMES": json.dumps(names), "PYTHONPATH": str(PROJECT)}
    out = watcher.home / "out.jsonl"
    watcher.scrapy("-s", "TWISTED_DNS_RESOLVER=tests.support.resolver.ListedNames", "-O", out)
    return {line["url"]: line for line in map(json.loads, out.read_text().splitlines())}


def redirect(target):
    return Reply(status=302, headers={"Location": target})


def test_a_public_page_cannot_lead_to_a_private_address(watcher, new_site):
    public, private = new_site(), new_site()
    private.pages["/page"] = public.pages["/page"] = terms()
    public.pages |= {
        "/by-number": redirect(private.url()),
        "/by-name": redirect(f"http://inside.test:{private.port}/page"),
        "/by-refresh": f'<meta http-equiv="refresh" content="0; url={private.url()}">',
        "/unknown": redirect("http://unknown.test/"),
        "/rebinding": redirect(f"http://rebinding.test:{public.port}/page"),
    }
    watcher.configure(*map(public.url, public.pages), public_networks=[f"{public.host}/32"])

    lines = crawl(watcher, {"inside.test": [private.host], "rebinding.test": [public.host, private.host]})

    for path in ("/by-number", "/by-name", "/by-refresh"):
        assert lines[public.url(path)]["result"] == "failed"
        assert "private address" in lines[public.url(path)]["reason"]
    assert "cannot be resolved" in lines[public.url("/unknown")]["reason"]
    assert lines[public.url("/rebinding")]["result"] == "new"  # from the address that was judged
    assert private.hits == []


def test_the_operator_may_name_a_private_address_and_it_may_lead_to_another(watcher, new_site):
    first, second = new_site(), new_site()
    first.pages["/page"], second.pages["/page"] = redirect(second.url()), page("<p>Inside.</p>")
    watcher.configure(first.url())
    assert crawl(watcher, {})[first.url()]["result"] == "new"
