import pytest

from watcher.documents.html.read import left_out, read_html
from watcher.errors import PageError
from watcher.model.content import Snapshot
from watcher.model.watch import Limits, Watch

URL = "https://norrow.example/help/terms"
LIMITS = Limits()


def read(markup, limits=LIMITS, **rules):
    return read_html(Snapshot(URL, markup.encode()), Watch(URL, **rules), limits)


def texts(markup, **rules):
    return [block.text for block in read(markup, **rules).blocks]


def cells(markup, **rules):
    return {block.text: (block.row, block.column) for block in read(markup, **rules).blocks}


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<div>a <b>b</b><p>c</p>d<br>e</div>", ["a b", "c", "d", "e"]),
        ("a<script>x</script><style>y</style><template><p>z</template><!-- c -->b", ["ab"]),
        ("<select><option>S<option>M</select><input type=hidden value=x>", ["S", "M"]),
        ("<input type=submit value=Send><input value=typed><input readonly value=4.5>", ["Send 4.5"]),
        ("<a href=a>home</a><a href=b>shop</a>", ["home shop"]),
        ("<b>W</b><i>ord</i> <span>$</span><span>29</span><span>Buy</span>", ["Word $29 Buy"]),
        ("<pre>a = 1\n\n  b = 2</pre>", ["a = 1", "  b = 2"]),
        ("<svg><title>icon</title><text>v1.4</text></svg><noscript>Posts</noscript>", ["v1.4", "Posts"]),
        ("<x-a><template shadowrootmode=open>Shown</template></x-a>", ["Shown"]),
        # What the parser would lose:
        ("<p>a</p></body><p>b</p></html><p>c</p>d", ["a", "b", "c", "d"]),
        ("<p>a</p></body></html>b", ["a", "b"]),
        ("<head><title>t</title><main>a</main></head><body>b", ["a", "b"]),
        ("<p>Fee: 2\x000</p><p>b</p>", ["Fee: 20", "b"]),
        ("<template><div>x</template><p>a</p>", ["a"]),
        pytest.param("<p>" + "a<wbr>" * 3000, ["a" * 3000], id="wbr"),
        pytest.param("<div>" * 1990 + "a", ["a"], id="deep"),
        pytest.param("<b style=x>" * 1990 + "a", ["a"], id="deep inline"),
    ],
)
def test_visible_text(markup, expected):
    assert texts(markup) == expected


@pytest.mark.parametrize(
    "markup",
    [
        "<details><summary>Fees</summary>Fee: 20</details>",
        "<div role=tabpanel hidden>Fee: 20</div>",
        "<div class=accordion-body style='display: none'>Fee: 20</div>",
        "<h3>Fees</h3><div style='display:none'>Fee: 20</div>",
        "<p><a href='#f'>Fees</a></p><div id=f hidden>Fee: 20</div>",
        "<div hidden><p>Every order that leaves our depot carries a charge.</p><p>Fee: 20</p></div>",
        "<body style='visibility:hidden'>Fee: 20",
    ],
)
def test_collapsed_content_is_read(markup):
    assert "Fee: 20" in texts(markup)


@pytest.mark.parametrize(
    "hidden",
    [
        "<span hidden>Sold out</span>",
        "<div class=alert style='DISPLAY:NONE'>Applications for this year are closed until the spring.</div>",
        '<div hidden>{"session": "a81f03c9d2", "served": "2026-03-02 09:00:00", "by": "web 4"}</div>',
        "<div class=content hidden>a81f03c9d277b0e4a1fc</div>",
    ],
)
def test_hidden_data_and_waiting_messages_are_not(hidden):
    assert texts(f"<p>Kettle</p>{hidden}") == ["Kettle"]


def test_blocks_stand_under_their_headings():
    blocks = read(
        "<h1>Terms</h1><h2>Payment</h2><h3>Cards</h3>a<aside><h2>Offers</h2>b</aside>c"
        "<section><h2>Returns</h2></section><section>d<details><summary>Why?</summary>e</details>f</section>"
        "<footer>g</footer>"
    ).blocks
    sections = {block.text: "/".join(block.section) for block in blocks}
    assert [sections[text] for text in "abcdefg"] == [
        *("Terms/Payment/Cards", "Offers", "Terms/Payment/Cards"),
        *("Terms/Returns", "Terms/Returns/Why?", "Terms/Returns", ""),
    ]
    assert sections["Returns"] == "Terms"


def test_cells_are_labelled_through_spans():
    found = cells(
        "<table><tr><th rowspan=2>Zone<th rowspan=2>Size<th colspan=2>Price<tr><th>Day<th>Night"
        "<tr><td rowspan=2>North<td>Small<td>1<td>2<tr><td>Large<td><td>4<tr><td>South<td colspan=2>Any<td>6"
    )
    assert found["2"] == ("North / Small", "Price / Night")
    assert found["4"] == ("North / Large", "Price / Night")
    assert found["6"] == ("South", "Price / Night")
    assert found["Night"] == (None, None)


@pytest.mark.parametrize(
    ("markup", "labels"),
    [
        ("<table><tr><td>Plan<td>Price<td>Seats<tr><td>Team<td>29<td>5</table>", ("Team", "Price")),
        ("<table><tr><td>Solo<td>9<tr><td>Team<td>29</table>", ("Team", None)),
        ("<table><tr><th>Solo<td>9<tr><th>Team<td>29</table>", ("Team", None)),
        ("<table><tr><th>#<th>Plan<th>Price<tr><td>1<td>Team<td>29</table>", ("Team", "Price")),
        ("<table><tr><th>Plan<th>Price<tr><td>Team<td><img alt=29></table>", ("Team", "Price")),
        ("<table><tr><th>Plan<th hidden>Id<th>Price<tr><td>Team<td hidden>7<td>29", ("Team", "Price")),
        ("<dl><dt>Solo<dd>9<dt>Team<dd>29</dl>", ("Team", None)),
        (
            "<div role=table><div role=row><b role=columnheader>Plan</b><b role=columnheader>Price</b></div>"
            "<div role=row><span role=cell>Team</span><span role=cell>29</span></div></div>",
            ("Team", "Price"),
        ),
        ("<table><tr><td>Menu<td><h1>Terms</h1><p>29</p></table>", (None, None)),
        ("<table role=presentation><tr><td>Team<td>29</table>", (None, None)),
        ("<table><tr><td>Menu<td><table><tr><th>Plan<th>Price<tr><td>Team<td>29</table>", ("Team", "Price")),
    ],
)
def test_kinds_of_table(markup, labels):
    assert cells(markup)["29"] == labels


@pytest.mark.parametrize(
    ("markup", "link"),
    [
        ("<li><a href=/tag>Law</a> <a href=/n/4>Radio licences</a><p>Today</li>", "/n/4"),
        ("<div><h3><a href=n4>Radio</a></h3><p>Today</p><a href=/me>By a long name</a></div>", "/help/n4"),
        ("<a href='../n/4'><h3>Radio</h3><p>Today</p></a>", "/n/4"),
        ("<base href='/x/'><table><tr><td>Today<td><a href=4>Radio</a></table>", "/x/4"),
        ("<div class=c><p>Today</p><a href=/n/4>More</a></div><div class=c>b</div>", "/n/4"),
        ("<div><p>Today</p><p>See our <a href=/p>policy</a> for all of the details.</p></div>", None),
        ("<li><a href='javascript:go()'>Today</a>", None),
    ],
)
def test_an_items_blocks_carry_its_link(markup, link):
    (today,) = (block for block in read(markup).blocks if block.text == "Today")
    assert today.link == (link and f"https://norrow.example{link}")


@pytest.mark.parametrize(
    ("href", "address"),
    [
        ("/a/2026.pdf?sig=a81f03c9d2#page=2", "/a/2026.pdf"),
        ("/a.PDF?X-Amz-Date=1&X-Amz-Signature=b&Expires=3", "/a.PDF"),
        ("/a.xlsx?v=17&_=5&k=77b0e4a1fc&lang=de", "/a.xlsx?lang=de"),
        ("/a.zip?1767225600", "/a.zip"),
        ("/a.pdf;jsessionid=A1B2", "/a.pdf"),
        ("/download.php?id=7&PHPSESSID=abc", "/download.php?id=7"),
        ("/download?k=77b0e4a1fc&token=abc", "/download?k=77b0e4a1fc"),
        ("/get?token=abc&file=x.pdf", "/get?file=x.pdf"),
        ("/about", None),
        ("https://norrow.zip/", None),
        ("/share?u=https://norrow.example/a.pdf", None),
    ],
)
def test_links_to_documents_lose_their_tokens(href, address):
    (block,) = read(f'<p>Our <a href="{href}">price list</a>.</p>').blocks
    assert block.documents == ((("price list", f"https://norrow.example{address}"),) if address else ())


def test_a_document_behind_a_picture_is_a_block():
    (block,) = read("<p><a href=/menu.pdf><img src=m.png></a></p>").blocks
    assert block.documents == (("menu.pdf", "https://norrow.example/menu.pdf"),)


SHOP = (
    "<title>Shop</title><meta name=build content=b7><h1>Kettle</h1>"
    "<main><p>Now <span class=price>29</span> only<i class=promo> hurry</i></p><p hidden>Gone</p></main>"
)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({"select": (".price",)}, ["29"]),
        ({"select": (".price", "main", "h1")}, ["Kettle", "Now", "29", "only hurry"]),
        ({"select": ("//main",), "exclude": (".promo",)}, ["Now 29 only"]),
        ({"select": ("//meta/@content",)}, ["b7"]),
        ({"select": ("meta",)}, ["b7"]),
        ({"select": ("title",)}, ["Shop"]),
        ({"select": ("[hidden]",)}, ["Gone"]),
        ({"select": (".price",), "exclude": ("main",)}, []),
        ({"exclude": ("//main/p/text()", "#absent")}, ["Kettle", "29 hurry"]),
    ],
)
def test_select_and_exclude(rules, expected):
    version = read(SHOP, **rules)
    assert [block.text for block in version.blocks] == expected
    assert (version.title, len(list(version.tree.iter()))) == ("Shop", len(list(read(SHOP).tree.iter())))


def test_left_out_names_each_rule():
    watch = Watch(URL, select=("main",), exclude=(".promo",), ignore=(r"\d+",))
    assert left_out(Snapshot(URL, SHOP.encode()), watch, LIMITS) == [
        ("Kettle", "outside select main"),
        ("hurry", "exclude .promo"),
        ("29", r"ignore \d+"),
    ]


@pytest.mark.parametrize(
    ("markup", "options", "reason"),
    [
        (SHOP, {"select": ("#absent",)}, "matches nothing: #absent"),
        (" ", {}, "empty"),
        ("<b>" * 2010, {}, "max_nesting"),
        ("<div>" * 100_000, {}, "max_nesting"),
        ("<b>" * 20, {"limits": Limits(max_nesting=10)}, "max_nesting"),
        ("a" * 2000, {"limits": Limits(max_html_mb=0.001)}, "max_html_mb"),
        ("<p>a" * 11, {"limits": Limits(max_elements=10)}, "max_elements"),
    ],
    ids=range(7),
)
def test_a_failure_names_its_cause(markup, options, reason):
    with pytest.raises(PageError, match=reason):
        read(markup, **options)
