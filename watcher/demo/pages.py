"""The demo site on its first day and on its second."""

from __future__ import annotations

import json

_NOTICES = [
    ("pallets", "New rules for returnable pallets", "Pallets must carry a stamp of heat treatment."),
    ("labels", "Labels for chilled goods", "Chilled goods need a label that shows the day of packing."),
    ("gate", "North gate closed for repairs", "Lorries over 12 tonnes must use the south gate from 3 March."),
]
_JOBS = {
    "driver": ("Driver", "Leeds", "£31,000"),
    "packer": ("Packer", "Hull", "£26,500"),
    "buyer": ("Buyer", "Leeds", "£38,000"),
}
_LATER_JOBS = {
    "welder": ("Welder", "Hull", "£34,000"),
    "driver": ("Driver", "Leeds", "£33,500"),
    "buyer": _JOBS["buyer"],
}
_OFFERS = ["Ten ways to pack a crate", "Our favourite warehouse shelves", "Why cardboard is back"]


def site(later: bool) -> dict[str, str]:
    """Each path's page. Clocks, counters and teasers differ on all of them; few things that matter do."""
    notices = _NOTICES if later else _NOTICES[:-1]
    listed = "".join(f'<li><a href="/notices/{slug}">{title}</a></li>' for slug, title, _ in notices[::-1])
    mains = {
        "/terms": ("Terms of sale", _terms(later)),
        "/plans": ("Team plan", _plan("24.00" if later else "29.00")),
        "/delivery": ("Delivery charges", _delivery(later)),
        "/about": ("About us", "<p>Norrow has supplied packaging to shops and workshops since 1987.</p>"),
        "/notices/": ("Notices", f"<p>What our customers need to know, newest first.</p><ul>{listed}</ul>"),
    } | {f"/notices/{slug}": (title, f"<p>{text}</p>") for slug, title, text in notices}
    mains |= _board(_LATER_JOBS if later else _JOBS)
    return {path: _page(title, main, later) for path, (title, main) in mains.items()}


def _board(jobs: dict[str, tuple[str, str, str]]) -> dict[str, tuple[str, str]]:
    listed = "".join(
        f'<li><a class="job" href="/jobs/{slug}">{job[0]}</a></li>' for slug, job in jobs.items()
    )
    return {"/jobs/": ("Jobs", f"<ul>{listed}</ul>")} | {
        f"/jobs/{slug}": (title, f'<p class="place">{place}</p><p class="salary">{salary}</p>')
        for slug, (title, place, salary) in jobs.items()
    }


def _terms(later: bool) -> str:
    return f"""<p>These terms apply to every order that a trade customer places with us.</p>
<h2>Payment</h2><p>We invoice on dispatch. Payment is due within {14 if later else 30} days.
Late payment bears interest at the statutory rate.</p>
<h2>Returns</h2><p>Unused goods may be returned in their packaging. We refund them once they have arrived.</p>
<h2>Liability</h2><p>We replace goods that arrive damaged. Tell us of any damage without delay.</p>"""


def _plan(price: str) -> str:
    offer = {"@type": "Offer", "price": price, "priceCurrency": "USD"}
    product = {"@context": "https://schema.org", "@type": "Product", "name": "Team plan", "offers": offer}
    return f"""<script type="application/ld+json">{json.dumps(product)}</script>
<p>Ordering and stock control for up to ten people.</p><p class="price">${price} a month</p>"""


def _delivery(later: bool) -> str:
    return f"""<p>Charges are for one pallet, before tax.</p><table>
<tr><th>Zone</th><th>Standard</th><th>Express</th></tr>
<tr><th>Mainland</th><td>€18</td><td>€32</td></tr>
<tr><th>Islands</th><td>€41</td><td>€{74 if later else 65}</td></tr></table>"""


def _page(title: str, main: str, later: bool) -> str:
    teasers = "".join(f'<li><a href="#{n}">{_OFFERS[n]}</a></li>' for n in (later, later + 1))
    return f"""<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title></head><body>
<header><nav><a href="#">Norrow</a> <a href="#shop">Shop</a> <a href="#help">Help</a></nav></header>
<main><h1>{title}</h1>{main}</main>
<aside class="related"><h2>You may also like</h2><ul>{teasers}</ul></aside>
<footer><p>{"1,377" if later else "1,204"} views</p>
<p>Page generated at {"07:10:04" if later else "09:41:27"}</p></footer></body></html>"""
