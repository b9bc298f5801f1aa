"""Edits that are noise, or are not, by where they stand."""

from pathlib import Path

import pytest

from tests.diff.pages import LAYOUTS, alerted, edits, page, sides


def links(*words):
    items = "".join(f'<li><a href="/to/{text.encode().hex()[:24]}">{text}</a></li>' for text in words)
    return f"<ul>{items}</ul>"


def either(old, new):
    return f"[[{old}|{new}]]"


READS = either(
    links("Ten uses for a plate compactor", "Why saws bind"), links("A week with a digger", "Mixing lime")
)
GOODS = either(
    '<div><a href="/p/1">Claw hammer</a> <span>€12.50</span></div><div><a href="/p/2">Level</a> €9</div>',
    '<div><a href="/p/3">Tape measure</a> <span>€6.00</span></div><div><a href="/p/4">Pliers</a> €14</div>',
)
TEASER_HEADINGS = [
    *("Recommended for you", "You may also like", "Related articles", "Trending now", "People also viewed"),
    *("Picked for you", "Das könnte Sie auch interessieren", "Für Sie", "Meistgelesen", "Voor jou"),
    *("Misschien vind je dit ook leuk", "Lees ook", "Recommandé pour vous", "À lire aussi"),
    *("Vous pourriez aussi aimer", "Recomendado para ti", "También te puede gustar", "Lo más visto"),
    *("Sizin için seçtiklerimiz", "Bunlar da ilginizi çekebilir", "Senin için", "猜你喜欢", "相关推荐"),
    *("看了又看", "پیشنهاد برای شما", "مطالب مرتبط", "شاید بپسندید"),
]
BANNERS = [
    ("We use cookies to give you a better visit.", "Accept all"),
    ("Diese Website verwendet Cookies.", "Alle akzeptieren"),
    ("Wij gebruiken cookies om de site te verbeteren.", "Accepteren"),
    ("Ce site utilise des cookies.", "Tout accepter"),
    ("Usamos cookies propias y de terceros.", "Aceptar"),
    ("Sitemizde çerezler kullanılmaktadır.", "Kabul et"),
    ("本网站使用 Cookie 来改善您的体验。", "全部接受"),
    ("این وب‌سایت از کوکی استفاده می‌کند.", "می‌پذیرم"),
]
ADVERT_LABELS = [
    "Advertisement",
    "Anzeige",
    "Advertentie",
    "Publicité",
    "Publicidad",
    "Reklam",
    "广告",
    "تبلیغات",
]
OFFER = either(
    '<a href="https://a.example/1">Vans from €199</a>', '<a href="https://b.example/">Learn Greek</a>'
)

NOISE = [
    ("menu", '[[| <a href="/jobs">Jobs</a>]]'),
    ("menu", ' <a href="/cart">Basket ([[0|2]])</a>'),
    ("foot", "<p>[[Made with care in Hull|Proudly independent since 1984]]</p>"),
    ("foot", either(links("Press", "Careers"), links("Press", "Investors", "Careers"))),
    ("foot", "<p>Build [[a81f03c|77b0e4a]], node [[3|7]]</p>"),
    ("side", READS),
    ("side", f"<h3>Popular</h3>{GOODS}"),
    ("side", '<div class="weather">Hull [[12|14]]°C, [[cloudy|sunny]]</div>'),
    ("top", '<div class="promo-bar">[[Spring sale: 10% off drills|Join our club and save]]</div>'),
    ("top", f'<div id="div-gpt-ad-1">{OFFER}</div>'),
    ("top", '[[|<div class="cookie-bar">By browsing on you agree to our use of cookies.</div>]]'),
    ("below", '[[|<div class="modal"><h2>Join our newsletter</h2><button>Subscribe</button></div>]]'),
    ("below", '<div class="chat-widget">[[We are online|Leave a message]]</div>'),
    ("main", f'<div class="ad">{OFFER}</div>'),
    ("main", f'<div class="sponsor">{OFFER}</div>'),
    ("main", f'<aside aria-label="Advertisement">{OFFER}</aside>'),
    ("main", f'<div data-ad-slot="4471">{OFFER}</div>'),
    ("main", f"<p>Sponsored: {OFFER}</p>"),
    ("main", f"<p>{OFFER.replace('<a ', '<a rel=sponsored ')}</p>"),
    ("main", f'<div class="related-posts">{READS}</div>'),
    ("main", f'<section class="recommendations"><h2>More</h2>{GOODS}</section>'),
    ("main", '<div class="for-you"><h3>For you</h3><p>[[Claw hammer|Tape measure]]</p></div>'),
    ("main", f"<section><h2>Recommended for you</h2>{links('[[Claw hammer|Tape measure]]')}</section>"),
    ("main", f"<h2>You may also like</h2>{READS}<h2>Returns</h2>"),
    ("main", '<p>Read also: <a href="/[[a|b]]">[[Why saws bind|Mixing lime by hand]]</a></p>'),
    ("main", '<div class="share"><a href="/f">Facebook [[12|15]]</a> <a href="/x">X [[3|4]]</a></div>'),
    ("main", '<div class="share-buttons"><button>Share</button> <span>[[12|15]]</span></div>'),
    ("main", '<div><a href="/f">Share on Facebook</a> <a href="/x">Share on [[Twitter|X]]</a></div>'),
    ("main", "<div><button>Like ([[12|15]])</button> <button>Share ([[3|4]])</button></div>"),
    ("main", '<nav class="breadcrumb"><a href="/">Start</a> › <a href="/h">[[Help|Support]]</a></nav>'),
    ("main", '<p><span class="views">[[412|436]]</span></p>'),
    ("main", '<p><i class="fa fa-eye"></i> [[412|436]]</p>'),
    ("main", '<p><span id="clock">[[14:02|14:07]]</span></p>'),
    ("main", "<dl><dt>Views</dt><dd>[[412|436]]</dd></dl>"),
    ("main", "<div><div>[[412|436]]</div><div>views</div></div>"),
    *(("main", f"<div><h2>{heading}</h2>{GOODS}</div>") for heading in TEASER_HEADINGS),
    *(("top", f"[[|<div class=x1><p>{text}</p><button>{yes}</button></div>]]") for text, yes in BANNERS),
    *(("below", f"[[<div>{text} <button>{yes}</button></div>|]]") for text, yes in BANNERS),
    *(("main", f"<div><small>{label}</small><p>{OFFER}</p></div>") for label in ADVERT_LABELS),
]

NEWS = [
    ("main", '<div class="cookie-notice"><h2>Cookies</h2><p>We keep cookies for [[13|25]] months.</p></div>'),
    (
        "main",
        '<section id="cookies"><p>[[Three|Four]] cookies are set.</p><a href="/c">Accept them</a></section>',
    ),
    ("main", '<div class="cookie"><h3>Oat cookie</h3><p>€[[1.20|1.40]]</p><button>Add</button></div>'),
    ("main", '<div class="consent"><p>Under [[16|18]]s need a parent\'s consent.</p></div>'),
    ("main", '<div class="menu"><h2>Lunch</h2><ul><li>Soup €[[5|6]]</li><li>Pie €9</li></ul></div>'),
    (
        "main",
        '<div class="menu"><p><a href="/soup">Soup €[[5|6]]</a></p><p><a href="/pie">Pie €9</a></p></div>',
    ),
    ("main", '<div class="share-price">Share price: [[412|436]]p</div>'),
    ("main", '<div class="share"><p>Each share costs €[[12|15]]; follow the form below.</p></div>'),
    ("main", '<div class="social-security"><p>The contribution is [[9.3|9.6]]%.</p></div>'),
    ("main", '<div class="plan popular"><h3>Team</h3><p>$[[29|24]]</p><a href="/buy">Buy</a></div>'),
    (
        "main",
        '<div class="plan"><p>Most popular</p><h3>Team</h3><p>$[[29|24]]</p><a href="/buy">Buy</a></div>',
    ),
    ("main", '<a class="plan recommended" href="/buy"><h3>Team</h3><p>$[[29|24]] a month</p></a>'),
    ("main", '<div class="popular"><p>Most popular</p><ul><li>[[Phone|Mail]] support</li></ul></div>'),
    ("main", "<div><h2>Recommended for you</h2><p>Take [[2|3]] tablets a day.</p></div>"),
    ("main", '<section id="advertising"><h2>Advertising</h2><p>We [[never |]]sell your data.</p></section>'),
    (
        "main",
        '<section id="ads"><h2>Ads</h2><p>We [[never |]]share your e-mail with advertisers.</p></section>',
    ),
    ("main", '<div class="yYag_VAd2NXLT"><a href="/h">Harbour Hotel, [[4|5]] stars</a></div>'),
    ("below", '<section id="publicity"><h2>Publicity</h2><p>We [[never |]]name our customers.</p></section>'),
    ("below", '<div id="feedback"><h2>9. Feedback</h2><p>We [[may|will]] own your ideas.</p></div>'),
    ("main", '<aside class="footnote"><a href="#r">1</a> Not on [[Sundays|Mondays]]</aside>'),
    ("main", '<div class="ad-rates"><p>A full page costs €[[900|950]].</p></div>'),
    (
        "main",
        '<section id="sharing"><h2>Sharing</h2><p>We share data with [[Google|Facebook]].</p></section>',
    ),
    ("main", '<section id="newsletter"><h2>Newsletter</h2><p>We keep addresses [[2|5]] years.</p></section>'),
    ("main", '<section id="copyright"><h2>Copyright</h2><p>You may [[not |]]copy our manuals.</p></section>'),
    ("main", '<section id="feedback"><h2>Feedback</h2><p>We [[may|will]] own your ideas.</p></section>'),
    ("main", '<div class="subscribe"><p>Monthly: €[[9|11]]</p><button>Subscribe</button></div>'),
    ("main", "<aside><p>Note: the yard shuts at [[16|15]]:00 on Fridays.</p></aside>"),
    ("main", '<aside><p>Price: €[[49|59]]</p><a href="/buy">Buy</a></aside>'),
    ("main", "<article><header><p>Closes [[3|10]] May</p></header><p>Tender for paving.</p></article>"),
    ("main", "<footer><p>* Prices exclude [[19|21]]% VAT.</p></footer>"),
    ("main", '<div class="banner"><p>[[|The Leeds depot is closed until Monday.]]</p></div>'),
    ("main", '<div class="countdown">Closes [[3|10]] May</div>'),
    ("main", '<div class="counter">[[12|11]] seats left</div>'),
    ("main", '<p class="clock">Wall clock, €[[19|24]]</p>'),
    (
        "main",
        "<table><tr><th>Plan</th><th>Views</th></tr><tr><td>Team</td><td>[[1200|1500]]</td></tr></table>",
    ),
    (
        "main",
        "<table><tr><th>Ferry</th><th>Leaves</th></tr><tr><td>Hull</td><td>[[18:30|19:00]]</td></tr></table>",
    ),
    ("main", "<dl><dt>Starts</dt><dd>Monday, 1 March 2027, [[10:00|11:00]]</dd></dl>"),
    ("main", "<h2>Hearing</h2><p>[[Monday, 1|Tuesday, 2]] March 2027, 10:00</p>"),
    ("main", "<select><option>Red</option>[[|<option>Blue</option>]]</select>"),
    ("main", "<details><summary>Refunds</summary><p>Within [[30|14]] days.</p></details>"),
    ("main", f"<h2>Latest news</h2>{either(links('Depot opens'), links('Recall of saws', 'Depot opens'))}"),
    ("main", '<h2>Related documents</h2><p><a href="/[[a|b]].pdf">Tariff</a></p>'),
    (
        "main",
        '<div class="recent-posts">[[|<p><a href="/2">Recall of saws</a></p>]]<a href="/1">Hull</a></div>',
    ),
    ("side", '<div class="buy"><p class="price">€[[49|59]]</p><button>Add to basket</button></div>'),
    ("side", "<p>[[In stock|Sold out]]</p>"),
    ("side", "<h3>Key dates</h3><p>Applications close on [[3|10]] May.</p>"),
    ("side", "<h3>Opening hours</h3><p>Saturday 09:00–[[13|12]]:00</p>"),
    ("side", "<h3>Key facts</h3><p>Minimum order: [[10|25]] units</p>"),
    ("main", "<table><tr><td>Visits</td><td>[[1,204|1,377]]</td></tr><tr><td>Tests</td><td>9</td></table>"),
    ("top", '[[|<div role="alert">All depots are closed today because of the storm.</div>]]'),
    ("top", '[[|<div class="notice">From 1 May our prices rise by 4%.</div>]]'),
    ("below", "<section><h2>Fees</h2><p>A late return costs €[[20|35]] a day.</p></section>"),
    ("below", "<div><h2>Liability</h2><p>We are [[not |]]liable for damage to your ground.</p></div>"),
]


@pytest.mark.parametrize(
    ("main", "top", "counts"),
    [
        ("", "<div>[[Friday 25|Saturday 26]] December 2026</div>", False),
        ("", '[[|<div id="cookiemelding"><p>Wij gebruiken cookies.</p><button>Prima</button></div>]]', False),
        ("<p>[[Friday 25|Saturday 26]] December 2026</p>", "", True),
        ("<footer><p>Prices [[include|exclude]] VAT.</p></footer>", "", True),
        ('<nav><p><a href="/25">2025</a></p>[[|<p><a href="/26.pdf">Report 2026</a></p>]]</nav>', "", True),
    ],
)
def test_the_main_part_settles_what_is_in_doubt(main, top, counts):
    old, new = (page(text, top=above) for text, above in zip(sides(main), sides(top), strict=True))
    assert bool(alerted(old, new)) is counts


def test_a_note_right_above_the_title_counts():
    text = "<p>The hirer returns each machine clean, with a full tank, and pays for any damage to it.</p>"
    text = "<h1>Terms</h1>" + text.replace("damage", "damage or loss that was done") * 40
    note = "<div><p>These terms do not apply to the customers of our depots in Ireland.</p></div>"
    assert [edit.op for edit in alerted(f"<div>{text}</div>", f"{note}<div>{text}</div>")] == ["added"]


def in_main(name):
    """A story on each line of a file."""
    return [("main", line) for line in Path(__file__).with_name(name).read_text("utf-8").splitlines()]


def pages(layout, place, story):
    return [layout(**{place: html}) for html in sides(story)]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("place", "story"), NOISE + in_main("quiet_lines.txt"))
def test_an_edit_in_the_furniture_is_kept_with_a_reason(layout, place, story):
    found = edits(*pages(layout, place, story))
    assert found
    assert [edit for edit in found if not edit.ignored] == []


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("place", "story"), NEWS + in_main("telling_lines.txt"))
def test_content_counts_whatever_its_box_is_called(layout, place, story):
    assert alerted(*pages(layout, place, story))
