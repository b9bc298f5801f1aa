"""Generated pages in many layouts, each with its two versions written into it."""

import json

from watcher.training.judge import boxes, lines, lists
from watcher.training.judge.boxes import news_line, noise_line, paragraph
from watcher.training.judge.markup import Site, tags


def page(site: Site) -> str:
    random, sides = site.random, (boxes.teasers, boxes.advert, boxes.menu, noise_line, boxes.facts)
    aside = "".join(part(site) for part in random.sample(sides, 2))
    content = random.choice((_text, _text, _listing, _listing, _listing, _product, _front, _figures))
    main = site.maybe(tags("h1", site.pick(site.label(), site.title())), 0.9) + content(site)
    extras = "".join(
        part(site) for part in (boxes.teasers, boxes.advert, boxes.sharing, boxes.form) if site.chance(0.25)
    )
    menus = "".join(boxes.menu(site) for _ in range(random.choice((1, 1, 1, 2, 12))))
    header = site.box(menus, "menu navbar", "nav") + site.maybe(boxes.header_line(site), 0.3)
    footer = "".join(boxes.menu(site, 0.2) for _ in site.some(0, 4)) + boxes.footer_line(site)
    if site.chance(0.3):  # a small site
        header = site.box(" ".join(site.link(site.label()) for _ in site.some(0, 4)), "menu navbar", "nav")
        footer, aside = boxes.footer_line(site), site.maybe(aside, 0.3)
    is_inside = site.chance(0.5)
    body = [
        site.maybe(boxes.advert(site), 0.15) + site.maybe(boxes.slogan(site), 0.2),
        site.box(header, "header top", "header"),
        site.box(main + extras * is_inside, "content main page", "main" * site.chance(0.85)),
        extras * (not is_inside),
        site.maybe(site.box(aside, "sidebar rail", "aside")),
        site.box(footer, "footer", "footer"),
    ]
    body.insert(random.choice((0, 2, len(body))), site.maybe(boxes.notice(site), 0.4))
    body.insert(random.choice((0, len(body))), site.maybe(boxes.dialog(site), 0.3))
    return tags("html", tags("head", tags("title", site.label())) + tags("body", "".join(body)))


def selection(site: Site) -> str:
    parts = (*[news_line, noise_line] * 6, paragraph, lists.table, lists.resources, lists.total)
    return "".join(part(site) for part in site.random.sample(parts, 10)) + site.maybe(
        lists.cards(site, own=True)
    )


def data_file(site: Site) -> tuple[str, str, set[str]]:
    """Two versions of a JSON file, and the names of the fields that change by themselves."""
    moments = site.moment(), site.moment()
    stamps = [site.pick(f"{each:%Y-%m-%dT%H:%M:%SZ}", f"{each:%Y-%m-%d %H:%M:%S}") for each in moments]
    epochs = [str(1_800_000_000 + site.random.randrange(10**7)) for _ in moments]
    noise = {"clock": stamps, "dated": stamps, "request": site.codes()}
    noisy = {f"{site.word(sense)}{site.maybe('_at', 0.3)}": values for sense, values in noise.items()}
    noisy[site.word("clock")] = epochs
    noisy[site.word("dated")] = site.random.choice((stamps, epochs))
    news = [
        stamps,
        site.codes(),
        site.codes(),
        site.counts(),
        site.counts(),
        site.figures(),
        site.dates(*moments),
    ]
    fields = (
        {site.label(): values for values in news}
        | {site.word("deadline"): stamps, site.word("counter"): site.counts()}
        | noisy
    )
    fields[site.word("dated") + "_on"] = [f"{each:%Y-%m-%d}" for each in moments]
    old, new = (json.dumps({name: values[side] for name, values in fields.items()}) for side in (0, 1))
    return old, new, {name for name, values in noisy.items() if fields[name] is values}


def _text(site: Site) -> str:
    count = site.random.choice((1, 2, 3, 6, 12, 30))
    parts = [site.maybe(tags("h2", site.label()), 0.3) + paragraph(site) for _ in range(count)]
    beside = site.random.choice((boxes.advert, boxes.teasers, boxes.sharing, noise_line))
    extras = (*[news_line, noise_line] * 4, boxes.chapter, beside, beside)
    for part in site.random.sample(extras, site.random.choice((1, 2, 3, 10, 10))):
        parts.insert(site.random.randint(0, len(parts)), part(site))
    cards = tags("h2", site.label()) + lists.cards(site, own=True)
    return "".join(parts) + site.pick(
        cards, cards, lists.resources(site), lists.resources(site), lists.files(site), *[""] * 4
    )


def _listing(site: Site) -> str:
    listed, landmark = lists.cards(site, own=True), site.pick("aside", "section", *[""] * 8)
    above = (
        site.maybe(paragraph(site), 0.4)
        + site.maybe(lists.filters(site))
        + site.maybe(lists.total(site, listed), 0.7)
    )
    cards = site.box(listed, "results list grid posts teasers ads", landmark)
    return above + cards + site.maybe(lists.pager(site)) + site.maybe(paragraph(site) + paragraph(site), 0.4)


def _product(site: Site) -> str:
    facts = tags("p", *(line(site) for line in (lines.price, lines.status) if site.chance(0.7)))
    buy = site.box(
        facts + tags("button", site.word("prompt")), "buy summary price", "aside" * site.chance(0.2)
    )
    return buy + noise_line(site) + "".join(paragraph(site) for _ in site.some(1, 5)) + boxes.teasers(site)


def _front(site: Site) -> str:
    sections = (tags("h2", site.label()) + lists.cards(site, own=True) for _ in site.some(2, 4))
    return "".join(
        site.box(each, "block section news", "section") + site.maybe(paragraph(site), 0.3)
        for each in sections
    )


def _figures(site: Site) -> str:
    return (
        site.maybe(paragraph(site))
        + noise_line(site)
        + site.pick(lists.table(site), lists.table(site), lists.files(site))
        + news_line(site)
    )
