"""Generated boxes that stand around a page's content, or in it."""

from datetime import timedelta

from watcher.training.judge import lines
from watcher.training.judge.lines import comes_or_goes, either
from watcher.training.judge.lists import cards, resources
from watcher.training.judge.markup import BY_WORDS, MARK, Site, tags

# A chapter or a plan may bear any of these names, and be content.
_MISLEADING = """cookies consent advertising ads sharing share-price newsletter feedback popular recommended
menu copyright social subscribe promo cta-box filter-accordion"""


def paragraph(site: Site) -> str:
    return tags("p", " ".join(site.sentence() for _ in site.some(1, 3)))


def news_line(site: Site) -> str:
    if site.chance(0.15):
        return _pair(
            site, site.label(), either(site.random.choice((site.figures, site.prices, site.counts))())
        )
    if site.chance(0.05):
        return tags(
            "div", site.link(f"{site.plain(3)}, {site.random.choice((lines.figure, lines.price))(site)}")
        )
    if site.chance(0.08):
        text = site.label()
        return tags(
            "p", f"{site.maybe(site.plain(4))} {either([f'<a href={n}.pdf>{text}</a>' for n in (1, 2)])}"
        )
    return tags(site.pick("p", "p", "p", "div", "li", "h3"), site.random.choice(lines.NEWS)(site))


def noise_line(site: Site) -> str:
    if site.chance(0.1):
        return site.box(_pair(site, site.word("counter"), either(site.counts())), noise=True)
    if site.chance(0.08):
        times = either(site.times(site.moment(), site.moment(), seconds=site.chance(0.5)))
        name, text = site.random.choice((("views", either(site.counts())), ("clock", times)))
        return f'<p {BY_WORDS}><span class="{name}">{text}</span></p>'
    return f"<p {BY_WORDS}>{site.random.choice(lines.NOISE)(site)}</p>"


def _pair(site: Site, label: str, value: str) -> str:
    return site.pick(
        f"<dl><dt>{label}</dt><dd>{value}</dd></dl>",
        tags("div", tags("div", value, label)),
        tags("div", tags("p", label, value)),
    )


def chapter(site: Site) -> str:
    heading = site.pick(
        site.label(), site.word(site.pick("consent", "advert", "sharing", "prompt", "teaser"))
    )
    line = site.random.choice((lines.prose, lines.figure, lines.price, lines.contact))(site)
    text = f"<h2>{heading}</h2><p>{line}</p>{site.maybe(paragraph(site))}"
    if site.chance(0.25):
        lists = "".join(site.maybe(paragraph(site)) + resources(site) for _ in site.some(1, 3))
        return site.box(lists, "filter-accordion tabs newsletter cta-box")
    return site.box(text, _MISLEADING, "section")


def notice(site: Site) -> str:
    """A warning that is news. A site puts it anywhere, and a script lifts it to the top."""
    name = site.pick("alert", "notice", "site-warning", "emergency-banner", "modal", "popup", *["kx"] * 4)
    heading = site.maybe(tags(site.pick("h4", "h2", "p"), site.title()), 0.6)
    # With no name, it takes a word that warns, or more than a line, to tell it from a slogan.
    word = site.maybe(
        site.word(site.pick("warning", "warning", "status")), 0.4 if heading or name != "kx" else 1
    )
    day = site.maybe(site.dates(site.moment())[0], 0.4)
    text, more = f"{word} {day} {site.sentence()}", site.maybe(tags("p", site.link(site.label())), 0.3)
    named = site.pick(f'class="{name}"', f'class="{name}"' + ' role="alert"' * (name != "kx"))
    if heading and site.chance(0.5):
        points = [site.pick(site.label(), site.title(), lines.prose(site)) for _ in site.some(1, 9)]
        said = tags("p", text, *points, site.maybe(lines.appointment(site)))
        return f"<div {named}>{heading}{said}{more}</div>"
    return comes_or_goes(site, f"<div {named}>{heading}<p>{text}</p>{more}</div>")


def slogan(site: Site) -> str:
    """The bar above the menu, in which a site advertises itself."""
    texts = [
        site.pick(site.link(site.title()), f"{site.sentence()} {site.link(site.label())}") for _ in range(2)
    ]
    return site.box(either([texts[0], site.maybe(texts[1])]), "announcement topbar promo banner", noise=True)


def facts(site: Site) -> str:
    line = site.random.choice((lines.price, lines.status, lines.appointment))
    return f"<h3>{site.label()}</h3><p>{line(site)}</p>"


def menu(site: Site, changes: float = 0.3) -> str:
    texts = [site.label() if site.chance(0.7) else _any_line(site) for _ in site.some(3, 9)]
    items = [tags("li", site.link(text)) for text in texts]
    if site.chance(changes):
        renamed = tags("li", site.link(either([site.label(), site.label()])))
        at = site.random.randrange(3)
        items[at] = site.pick(comes_or_goes(site, items[at]), renamed)
    return f"<ul {MARK}>{''.join(items)}</ul>"


def _any_line(site: Site) -> str:
    """A menu's entry that reads like news."""
    said = (lines.sides(line(site))[0] for line in (lines.dated_entry, lines.appointment, lines.status))
    return site.pick(*said, f"{site.word('status')} {site.plain()} {site.dates(site.moment())[0]}")


def header_line(site: Site) -> str:
    today = site.moment()
    text = site.pick(
        either(site.dates(today, today + timedelta(days=1))),
        f"{site.word('prompt')} ({either(['0', '2'])})",
        f"{site.plain()} {either(site.figures())}°C",
        lines.passing(site),
        either([site.title(), site.title()]),
    )
    return f"<div {MARK}>{text}</div>"


def footer_line(site: Site) -> str:
    version = either([f"1.{site.random.randrange(300)}.{site.random.randrange(9999)}" for _ in range(2)])
    build = f"{site.plain()} {site.pick(version, either(site.codes()))}"
    rights = f"© 2027 {site.plain(3)} {site.pick(version, comes_or_goes(site, site.plain(4)))}"
    text = site.pick(lines.prose(site), lines.stamp(site), lines.clock(site), build, rights, site.label())
    return f"<p {MARK}>{text}</p>"


def teasers(site: Site) -> str:
    is_named = site.has_names and site.chance(0.5)
    heading = f"{site.maybe(site.plain(), 0.3)} {site.word('teaser')}"
    heading = site.label() if is_named and site.chance(0.7) else heading
    names = "related recommendations upsells trending similar for-you" if is_named else "box"
    one = either([site.link(site.title()) for _ in range(2)])
    if site.chance(0.1):
        return f"<p {MARK}>{site.word('teaser')}: {one}</p>"
    shown = one if site.chance(0.15) else cards(site, own=False)
    return site.box(tags(site.pick("h2", "h2", "h3", "p"), heading) + shown, names, "section", noise=True)


def advert(site: Site) -> str:
    is_named, host = site.has_names and site.chance(0.6), site.maybe("https://ads.example", 0.7)
    label = "" if is_named and site.chance(0.7) else site.word("advert")
    query, form = site.maybe("?utm_campaign=spring"), site.pick("line", "line", "card", "text")
    offers = []
    for _ in range(2):
        title = f"{site.title()} {site.maybe(site.prices()[0], 0.3)}"
        card = f"<article><h3>{site.link(title, host, query)}</h3>{paragraph(site)}</article>"
        text = site.pick(title, tags("h3", site.label()) + tags("p", title))
        offers.append(card if form == "card" else text if form == "text" else site.link(title, host, query))
    offer = either([offers[0], site.maybe(offers[1], 0.8)])
    shown = site.pick(tags("div", label, offer), tags("div", f"{label}{':' * bool(label)} {offer}"))
    names = "ad-banner advert advertisement sponsored adsbygoogle" + " ad promo-bar advertising" * (
        form != "text"
    )
    return site.box(shown, names if is_named else "box", site.pick("aside", "", "", ""), noise=True)


def sharing(site: Site) -> str:
    texts = (f"{site.word('sharing')} {site.maybe(either(site.counts()))}" for _ in site.some(2, 4))
    buttons = [site.link(text, "https://social.example") for text in texts]
    shown = site.pick(
        " ".join(buttons),
        comes_or_goes(site, " ".join(buttons)),
        tags("ul", tags("li", *buttons) + comes_or_goes(site, tags("li", site.link(site.plain())))),
        f"<button>{site.word('sharing')}</button> {either(site.counts())}",
    )
    return site.box(shown, "share social", noise=True)


def form(site: Site) -> str:
    """A search form's hints, or a newsletter's slogan."""
    today = site.moment()
    example = f"{site.plain()[:4]} {either(site.dates(today, today + timedelta(days=1)))}"
    slogan = either([f"{site.plain(3)} {site.word('prompt')} {site.plain(3)}" for _ in range(2)])
    hint, button = site.pick(example, slogan), site.word("prompt")
    fields = f"<form {MARK}><label>{site.label()}</label><div>{hint}</div><button>{button}</button></form>"
    return site.box(fields, "filters search newsletter box")


def dialog(site: Site) -> str:
    sense, partners = site.pick("consent", "consent", "prompt"), site.maybe(either(site.counts()), 0.3)
    text = f"{site.plain(3)} {partners} {site.word(sense)} {site.pick(site.sentence(), site.plain(3))}"
    names = (
        "cookie-banner cookie-notice consent cmp gdpr notice"
        if sense == "consent"
        else "modal popup newsletter"
    )
    answer = site.pick(tags("button", site.word(sense)), site.link(site.pick(site.word(sense), "OK")))
    inner = tags(site.pick("p", "p", "h2"), text) + answer
    box = site.box(inner, names, "dialog" * site.chance(0.4), noise=True)
    return box if partners else comes_or_goes(site, box)
