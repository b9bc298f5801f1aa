"""Blocks of many shapes whose text keeps changing, each with a real edit beside it.

A shape's markup has `$noise` and `$real`. The first two `noise` values make the edit that is ignored.
"""

import json
from typing import NamedTuple

from tests.support.site import page

TIPS = [
    "Keep the pallets dry in winter.",
    "Label every crate on two sides.",
    "Ask the driver for a receipt.",
    "Count the boxes as they come off the van.",
    "Heavy goods belong at the bottom.",
]
NAMES = ["Sam Jones", "Sam Okafor", "Li Wei Chen", "Ann", "Maria van der Berg"]
FIGURES = ["3", "4", "1", "12", "1,204"]
HTML, JSON, CSV, XML = "text/html", "application/json", "text/csv", "application/xml"


class Shape(NamedTuple):
    markup: str
    noise: list[str]
    real: tuple[str, str] = ("5", "45")
    type: str = HTML

    def body(self, step, edited=False):
        text = self.markup.replace("$noise", self.noise[step]).replace("$real", self.real[edited])
        return page(text) if self.type == HTML else text


def jobs(*applicants):
    titles = "Welder in Hull", "Night porter", "Crane driver"
    return "<h2>Jobs</h2><ul>{}</ul>".format(
        "".join(
            f'<li><h3><a href="/jobs/{n}">{title}</a></h3><p class="interest">{count} applicants</p>'
            f'<p class="hours">{"$real" if n == 0 else 38} hours a week</p></li>'
            for n, (title, count) in enumerate(zip(titles, applicants, strict=True))
        )
    )


def links(*titles):
    return "".join(f'<li><a href="/{title.split()[0].lower()}">{title}</a></li>' for title in titles)


PORTS = [{"id": "hull", "wind": "$noise", "berths": "$real"}, {"id": "goole", "wind": "9", "berths": "2"}]
SHAPES = {
    "a note": Shape('<p class="note">$noise</p><p>The handling fee is $real euros.</p>', TIPS),
    "a plain paragraph": Shape("<p>Pay within $real days.</p><p>$noise</p><p>Returns are free.</p>", TIPS),
    "a sentence beside a fee": Shape("<p>$noise The handling fee is $real euros.</p>", TIPS),
    "several sentences": Shape(
        "<blockquote>$noise</blockquote><p>Pay within $real days.</p>",
        [
            "Measure twice.",
            "Oil is cheap. Use it.",
            "Go slow. Look up.",
            "Mind the gap.",
            "Lift with your legs.",
        ],
    ),
    "a figure in a sentence": Shape(
        "<p>Orders placed today ship within $noise days.</p><p>Spare parts ship within $real days.</p>",
        FIGURES,
    ),
    "the same words elsewhere": Shape(
        "<h2>Stock</h2><p>We ship within $noise days.</p><h2>Custom</h2><p>We ship within $real days.</p>",
        ["3", "4", "6", "1", "12"],
    ),
    "one figure of two": Shape("<p>Bay $noise is free, and parking there costs $real euros.</p>", FIGURES),
    "a name": Shape("<p>Driver of the day: $noise</p><p>Dispatcher: $real</p>", NAMES, ("Bo Ek", "Jo Ray")),
    "a product": Shape(
        "<p>Today's featured product is $noise…</p><p>Pay within $real days.</p>",
        ["tape", "a mallet", "heavy stretch wrap", "an awl", "rope"],
    ),
    "a date": Shape(
        "<p>Stock list of $noise</p><p>Pay within $real days.</p>",
        [
            "3 March 2027, 09:00",
            "3 March 2027, 11:30",
            "4 March 2027, 08:00",
            "1 April 2027",
            "2 Jan 2028, 9:00",
        ],
    ),
    "one link of three": Shape(
        f'<ul>{links("Terms of sale")}$noise<li><a href="/depots">Our $real depots</a></li></ul>',
        [
            links(title)
            for title in ("Saws for oak", "Big drills", "Pumps and hoses", "Ladders", "Winter gloves")
        ],
    ),
    "one link in a row": Shape(
        '<p><a href="/terms">Terms</a> | <a href="/offer">$noise</a> | '
        '<a href="/depots">Our $real depots in the north</a></p>',
        ["Spring offers", "Garden week", "Big autumn clearance", "Winter deals", "Saws"],
    ),
    "a box of links": Shape(
        "<p>Pay within $real days.</p><h2>Staff picks</h2><ul>$noise</ul>",
        [
            links(*titles.split(", "))
            for titles in (
                "Saws for oak, Big drills, Pumps and hoses",
                "Ladders that fold, Winter gloves, Rope by the metre",
                "Rope by the metre, Chalk lines, Ladders that fold",
                "Tarpaulins, Hinges in brass, Yard brooms",
                "Yard brooms, Mallets",
            )
        ],
    ),
    "a banner that comes and goes": Shape(
        "$noise<p>Pay within $real days.</p>", ["", "<p>Meet us at the harbour fair.</p>"] * 3
    ),
    "a list's field": Shape("$noise", [jobs(*n) for n in ("123", "223", "243", "248", "369")]),
    "a table's cell": Shape(
        "<table><tr><th>Port<th>Wind<th>Berths<tr><td>Hull<td>$noise<td>7<tr><td>Goole<td>$real<td>2</table>",
        FIGURES,
    ),
    "a heading": Shape("<h2>Week $noise</h2><p>Pay within $real days.</p>", FIGURES),
    "Chinese": Shape("<p>今日水位$noise米</p><p>警戒水位$real米</p>", FIGURES),
    "a cell of CSV": Shape(
        "port,wind,berths\nHull,$noise,7\nGoole,$real,2\n", [*FIGURES[:4], "8.5"], type=CSV
    ),
    "a field of JSON": Shape(json.dumps({"ports": PORTS}), [*FIGURES[:4], "8.5"], type=JSON),
    "a stamp in JSON": Shape(
        '{"meta": {"by": "$noise"}, "fee": $real}', ["web-a", "web-b", "db-c", "edge-a", "web-a"], type=JSON
    ),
    "a field of XML": Shape(
        '<ports><port id="hull"><wind>$noise</wind></port><port id="goole"><wind>$real</wind></port></ports>',
        FIGURES,
        type=XML,
    ),
    "plain text": Shape("Pay within $real days.\n\n$noise\n\nReturns are free.", TIPS, type="text/plain"),
}
