"""Generated lists that gain and lose items, and whose fields change."""

from watcher.training.judge import lines
from watcher.training.judge.lines import Line, comes_or_goes, either, sides
from watcher.training.judge.markup import BY_WORDS, MARK, Site, tags
from watcher.words.senses import senses_of

_NEWS = (lines.price, lines.status, lines.appointment, lines.figure, lines.prose)
_NOISE = (
    *(lines.counter, lines.age, lines.bare_count, lines.presence) * 2,
    *(lines.passing, lines.badge, lines.dated_count),
)
_NAMES: dict[Line, str] = {
    lines.price: "price",
    lines.bare_count: "count",
    lines.badge: "badge",
    lines.age: "date",
}
_FORMS = ("li", "line", "line", "article", "div", "div", "link", "row", "flat")


def cards(site: Site, *, own: bool) -> str:
    random = site.random
    rate = random.choice((0.05, 0.1, 0.3) if own else (0, 0.1, 0.3, 1))
    noise = random.sample(_NOISE, random.randint(0, 2))
    fields = [(line, random.choice((0.1, 0.2, 0.3))) for line in random.sample(_NEWS, random.randint(0, 3))]
    fields += [(line, random.choice((0.1, 0.2, 0.9))) for line in noise]
    random.shuffle(fields)
    form, is_short, found = site.pick(*_FORMS), site.chance(0.25), []
    more = random.choice((0, 0, 0, 3, 8)) * (form not in ("line", "row"))
    for _ in site.some(2, 20 if own else 6):
        title, cells = site.label() if is_short else site.title(), []
        title = either([title, f"{title} {site.plain()}"]) if site.chance(0.03) else title
        for n, (line, moves) in enumerate(fields):
            text = line(site) if site.chance(moves) and not (form == "line" and n) else sides(line(site))[0]
            name = _NAMES.get(line, "meta") if site.has_names else "f"
            mark = BY_WORDS if line in (*lines.NOISE, lines.presence, lines.dated_count) else MARK
            cells.append((f'class="{name} f{n}"{f" {mark}" * (line in noise)}', text))
        cells += [
            ('class="more"', site.pick(site.label(), site.label(), site.sentence())) for _ in range(more)
        ]
        card = _card(site, form, title, cells)
        found.append(comes_or_goes(site, card) if site.chance(rate) else card)
    labels = [site.word("counter") if line in noise else site.plain() for line, _ in fields]
    head = tags("tr", tags("th", site.plain(), *labels)) * (form == "row")
    return tags({"li": "ul", "line": "ul", "row": "table"}.get(form, "div"), head + "".join(found))


def _card(site: Site, form: str, title: str, cells: list[tuple[str, str]]) -> str:
    link, fields = site.link(title), "".join(f"<p {attributes}>{text}</p>" for attributes, text in cells)
    match form:
        case "line":
            attributes, text = cells[0] if cells else ("", "")
            marked = attributes.replace(MARK, f"{MARK}=field").replace("=field=", "=field-")
            return f"<li {marked}>{link} <span>{text}</span></li>"
        case "row":
            return tags("tr", tags("td", link) + "".join(f"<td {named}>{text}</td>" for named, text in cells))
        case "link":
            return f'<a class="card" {site.href()}><h3>{title}</h3>{fields}</a>'
        case "flat":
            return f"<h3>{link}</h3>{fields}"
        case "li":
            return f"<li><div>{link}</div>{fields}</li>"
    return f'<{form} class="card"><h3>{link}</h3>{fields}</{form}>'


def resources(site: Site) -> str:
    """Links or plain entries that belong to the text above them."""
    texts = [site.pick(site.title(), site.label(), lines.dated_entry(site)) for _ in site.some(2, 9)]
    host, is_linked = site.maybe("https://other.example", 0.3), site.chance(0.8)
    items = [tags("li", site.link(text, host) if is_linked else text) for text in texts]
    at = site.random.randrange(len(items))
    items[at] = comes_or_goes(site, items[at])
    return f"<h3>{site.pick(site.label(), site.title())}</h3><ul>{''.join(items)}</ul>"


def table(site: Site) -> str:
    """Statistics and states, which change in many places at once."""
    share, is_linked = site.random.choice((0.1, 0.5, 1)), site.chance(0.3)
    make = site.random.choice(
        (site.figures, site.counts, site.counts, site.prices, lambda: [site.word("status") for _ in range(2)])
    )
    names = [site.link(site.plain(2)) if is_linked else site.plain(2) for _ in site.some(2, 12)]
    if not is_linked and site.chance(0.2):
        names[0] = site.word("counter")
    rows = [(name, either(make()) if site.chance(share) else make()[0]) for name in names]
    if site.chance(0.3) and not senses_of(names[0]):
        return tags("div", "".join(f'<div class="tile">{tags("p", *row)}</div>' for row in rows))
    column = site.plain(2) if is_linked or site.chance(0.7) else site.word("counter")
    head = site.maybe(tags("tr", tags("th", site.plain(), column)), 0.8)
    return tags("table", head + tags("tr", *(tags("td", *row) for row in rows)))


def files(site: Site) -> str:
    """A folder's index, where a file's time says that it was replaced."""

    def row(n: int) -> str:
        times = [f"{site.moment():%Y-%m-%d %H:%M}" for _ in range(2)]
        link = f'<a href="/{n}.{site.pick("zip", "pdf", "csv")}">{site.plain(2)}</a>'
        return tags("tr", tags("td", link, either(times) if site.chance(0.3) else times[0]))

    head = tags("tr", tags("th", site.plain(), f"{site.maybe(site.plain())} {site.word('dated')}"))
    return tags("table", head + "".join(map(row, site.some(1, 8))))


def total(site: Site, listed: str = "") -> str:
    """A count of results: of the items that are `listed`, and of those on further pages."""
    was, now = (side.count("href=") for side in sides(listed))
    further = site.random.choice((0, site.random.randrange(900))) if listed else site.random.randrange(3, 900)
    now += site.random.choice((-2, -1, 1, 1, 2, 5)) * (was == now or site.chance(0.2))
    count, word = either([str(further + was), str(max(0, further + now))]), site.word("results")
    text = site.pick(
        f"{count} {word}",
        f"{count} {word}",
        *[f"{count} {site.plain(2)}"] * bool(listed and was != now and not further),
        f"{word} 1–20 {site.plain()} {count} {site.maybe(site.plain())}",
        f"{site.plain(2)} {count} {word} {site.plain()}",
        f"{site.plain()} ({count})",
    )
    return f"<p {MARK}>{text}</p>"


def pager(site: Site) -> str:
    texts = [*(site.pick(str(n), comes_or_goes(site, str(n))) for n in site.some(2, 6)), site.word("results")]
    return site.box(tags("ul", tags("li", *map(site.link, texts))), "pagination pager", "nav", noise=True)


def filters(site: Site) -> str:
    form, rows = site.pick("<label><input type=checkbox>{}</label>", "<a href=?f>{}</a>"), []
    for _ in site.some(3, 14):
        first = site.random.randrange(1, 300)
        count = (
            either([str(first), str(first + site.random.choice((-1, 1, 3)))]) if site.chance(0.4) else first
        )
        text = site.pick(*[f"{site.plain(2)} ({count})"] * 3, f"{site.plain(2)} <span>{count}</span>")
        row = tags("li", form.format(text))
        rows.append(comes_or_goes(site, row) if site.chance(0.1) else row)
    listed, heading = tags("ul", "".join(rows)), site.pick(site.word("results"), site.label())
    group = site.maybe(comes_or_goes(site, tags("div", tags("p", site.label()) + sides(listed)[0])), 0.3)
    landmark = site.pick("form", "aside", "")
    return site.box(tags("h3", heading) + listed + group, "filters facets sidebar", landmark, noise=True)
