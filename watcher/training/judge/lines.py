"""Short lines that change: by themselves, or because somebody changed them. Model-written."""

import re
from collections.abc import Callable, Sequence
from datetime import timedelta

from watcher.training.judge.writer import Writer

OPEN, OR, CLOSE = "\ue000", "\ue001", "\ue002"
_CHOICE = re.compile(f"{OPEN}([^{OPEN}{OR}{CLOSE}]*){OR}([^{OPEN}{OR}{CLOSE}]*){CLOSE}")
Line = Callable[[Writer], str]


def either(texts: Sequence[str]) -> str:
    """Markup for the first text in the old page and the second in the new."""
    return f"{OPEN}{texts[0]}{OR}{texts[1]}{CLOSE}"


def sides(text: str) -> tuple[str, str]:
    old = new = text
    while OPEN in old:
        old, new = _CHOICE.sub(r"\1", old), _CHOICE.sub(r"\2", new)
    return old, new


def comes_or_goes(say: Writer, text: str) -> str:
    return either(say.random.sample(["", text], 2))


def labelled(say: Writer, label: str, value: str) -> str:
    return say.pick(
        f"{label}: {value}", f"{label} {value}", f"{label} {say.plain()} {value}", f"{value} {label}"
    )


def two(say: Writer, sense: str) -> str:
    return either([say.word(sense), say.word(sense)])


def counter(say: Writer) -> str:
    count, word = either(say.counts()), say.word("counter")
    more = f" {say.pick('·', '|', '')} {either(say.counts())} {say.word('counter')}"
    label = f"{say.maybe(say.plain(2), 0.4)} {word} {say.maybe(say.plain(2), 0.25)}".strip()
    forms = (
        f"{count} {word}",
        f"{count}{say.space}{word}",
        *[f"{label}{say.pick(': ', ': ', ' : ', '：')}{count}"] * 2,
        f"{word} ({count})",
        f"{label} {count}",
    )
    wordy = (
        f"{word} {count} {say.plain()}",
        f"{count} {say.plain()} {word}",
        f"{count} {word} {say.plain(2)}",
        f"{word} {say.word('day')}: {count}",
        f"{say.word('page')} {say.maybe(say.plain(2))} {word} {count} {say.plain()}{say.maybe('.')}",
        f"{say.maybe(say.plain(3))} {count} {say.plain(2)} {say.maybe(word, 0.7)} {say.word('page')}",
        f"{count} {say.plain()[:3]} {either(say.counts())} {word} {say.plain()}",
    )
    return say.pick(*forms, *forms, *wordy) + say.maybe(more, 0.15)


def audience(say: Writer) -> str:
    count, word = either(say.counts(falls=0.5)), say.word("audience")
    who = say.pick(say.plain(2), say.plain(2), say.word("counter"), either([say.plain(2), say.plain(2)]))
    label = f"{say.maybe(say.plain())} {word} {say.maybe(say.plain(), 0.3)}"
    return say.pick(
        f"{label}: {count} {say.maybe(say.plain())}",
        f"{label}: {count} {say.plain()}, {either(say.counts(falls=0.5))} {say.plain()}",
        *[f"{say.maybe(say.plain(3), 0.4)} {count} {who} {word} {say.maybe(say.plain(2))}"] * 4,
    )


def countdown(say: Writer) -> str:
    parts = [either([f"{say.random.randrange(60):02}" for _ in range(2)]) for _ in range(3)]
    units = [say.unit(unit) for unit in ("hour", "minute", "second")]
    return " ".join(f"{part} {unit}" for part, unit in zip(parts, units, strict=True))


def clock(say: Writer) -> str:
    first, seconds = say.moment(), say.chance(0.5)
    pair = [first, first + timedelta(seconds=10 ** say.random.uniform(2.6, 5.2))]
    if not seconds and say.chance(0.4):  # a job that runs every five minutes
        pair = [moment.replace(minute=moment.minute // 5 * 5) for moment in pair]
    times, dates = say.times(*pair, seconds=seconds), say.dates(*pair)
    stamps = [
        f"{date} {say.maybe(say.plain()[:3], 0.2)} {time}" for date, time in zip(dates, times, strict=True)
    ]
    stamp = either(stamps) + say.maybe(" UTC", 0.3)
    cue = (
        f"{say.pick('', '', say.plain(2), say.word('page'))} {say.word(say.pick('clock', 'dated', 'dated'))}"
    )
    bare = (stamp, either(times), f"{say.plain(2)} {say.word('deadline')} {either(times)}") if seconds else ()
    today = f"{say.word('day')}: {either(say.dates(first, first + timedelta(days=1)))}"
    alone = labelled(
        say, f"{say.maybe(say.plain(), 0.3)} {say.word(say.pick('clock', 'clock', 'dated'))}", either(times)
    )
    return say.pick(*[labelled(say, cue, stamp), alone] * 4, *bare, today, countdown(say))


def age(say: Writer) -> str:
    ages, day, (date,), (time,) = (
        say.ages(),
        say.word("day"),
        say.dates(say.moment()),
        say.times(say.moment()),
    )
    loose = [f"{say.maybe(say.plain(), 0.7)[:6]} {each}" for each in ages]
    pair = say.random.choice(
        [
            ages,
            ages,
            ages,
            loose,
            [day, ages[1]],
            [ages[0], day],
            [ages[0], date],
            [day, say.word("day")],
            [day, date],
        ]
    )
    if say.chance(0.1):  # an advert that is bumped to the top
        return either([f"{date} {time}", f"{day} {say.times(say.moment())[0]}"]) + say.maybe(
            f" {say.plain()}"
        )
    if say.chance(0.1):
        return f"{say.word('dated')}: {either([f'{say.spans()[0]} {span}' for span in say.spans()])}"
    when = either(pair) + say.maybe(f", {time}", 0.5 * (day in pair))
    return say.pick(
        when,
        when,
        *[labelled(say, f"{say.maybe(say.plain())} {say.word('dated')}", when)] * 2,
        f"{say.label()}, {when}",
        f"{say.plain(3)} {say.word('dated')} {when} {say.maybe(say.plain(3))}",
    )


def stamp(say: Writer) -> str:
    """A request's id or timing, a copyright year or a greeting."""
    year, rights = say.random.randrange(2019, 2030), say.word("rights")
    years = say.maybe("2009–", 0.3) + either([str(year), str(year + 1)])
    took = either([str(say.random.randrange(5, 900) / say.random.choice((1, 1000))) for _ in range(2)])
    return say.pick(
        f"{say.word('request')}: {either(say.codes())}",
        f"{say.plain(3)} {say.word('request')}{say.maybe(':')} {either(say.codes())}",
        f"{say.maybe(say.plain())} {say.word('clock')} in {took} {say.pick('ms', 'seconds', 's')}",
        f"{say.pick('©', 'Copyright ©', rights)} {years} {say.plain(3)}. {say.maybe(rights)}",
        f"{two(say, 'greeting')}{say.maybe(', ' + say.plain(3))}",
    )


def passing(say: Writer) -> str:
    """A line that is there or not, as scripts run and people come and go."""
    if say.chance(0.25):
        return comes_or_goes(say, f"{say.word('sharing')} {say.plain(2)}")
    tally = f"{say.counts()[0]} {say.word('counter')}"
    return comes_or_goes(
        say,
        say.pick(
            say.word("filler"),
            say.word("audience"),
            f"{say.plain()} {say.word('audience')}",
            tally,
            say.ages()[0],
        ),
    )


def figure(say: Writer) -> str:
    value = either(say.figures() if say.chance(0.6) else say.counts(falls=0.4))
    unit = say.pick(say.plain(), "%", "kg", "m²", "")
    return say.pick(
        f"{say.label()}: {value} {unit}",
        f"{value} {say.plain(2)}",
        f"{say.plain(4)} {value} {unit} {say.maybe(say.plain(4))}.",
    )


def price(say: Writer) -> str:
    value = either(say.prices())
    return say.pick(
        value, value, labelled(say, say.label(), value), f"{say.word('money')}: {either(say.figures())}"
    )


def status(say: Writer) -> str:
    left = f"{say.maybe(say.plain())} {either(say.counts(falls=0.7))} {say.word('status')}"
    return say.pick(
        two(say, "status"),
        comes_or_goes(say, say.word("status")),
        left,
        f"{say.label()}: {either([say.plain(), say.plain()])}",
    )


def appointment(say: Writer) -> str:
    first = say.moment().replace(minute=say.random.choice((0, 0, 15, 30, 59)), second=0)
    pair = (
        first,
        first + timedelta(days=say.random.choice((0, 1, 7, 30)), hours=say.random.choice((1, 2, 24))),
    )
    dates, times = say.dates(*pair), say.times(*pair, seconds=say.chance(0.2))
    both = either([f"{date} {time}" for date, time in zip(dates, times, strict=True)])
    when, cue = (
        say.pick(either(dates), either(dates), both, either(times), f"09:00–{either(times)}"),
        say.word("deadline"),
    )
    dated = labelled(say, say.word("dated"), either(dates))
    return say.pick(
        labelled(say, cue, when),
        labelled(say, cue, when),
        labelled(say, say.label(), when),
        labelled(
            say, say.word("clock"), either(say.times(first.replace(minute=0), pair[1].replace(minute=30)))
        ),
        when,
        dated,
        f"{say.label()} {either(say.spans())}",
    )


def term(say: Writer) -> str:
    """A line with the words of a counter or a clock that is news, such as a quota."""
    counted, limit = say.word(say.pick("counter", "counter", "audience")), say.word("limit")
    quota = either([f"{n * 500:,}" for n in say.random.sample((1, 2, 4, 10, 20, 50, 100), 2)])
    (time,), ages, small = say.times(say.moment()), either(say.ages()), either(say.figures())
    few = either([str(n) for n in say.random.sample(range(1, 10), 2)])
    span = either(
        [each.replace(" ", f" {working} ", 1) for working in [say.maybe(say.plain())] for each in say.spans()]
    )
    fact, tick = say.random.choice((figure, price, status))(say), f"{say.word('dated')} {time}"
    return say.pick(
        f"{say.maybe(say.plain(3))} {limit} {say.pick(quota, small)} {counted}",
        f"{say.maybe(say.plain(2))} {quota} {say.word('counter')} {say.maybe(limit)}",
        f"{say.plain(3)} {say.plain(3)} {say.pick(small, either(say.counts()))} {counted} {say.plain(4)}.",
        f"{say.plain(4)} {say.plain(3)} {say.maybe(limit)} {ages} {say.plain(3)} {say.plain(2)}.",
        f"{say.maybe(say.plain(2))} {say.word('deadline')} {ages} {say.maybe(say.plain(2))}",
        *[f"{fact} ({say.pick(ages, f'{tick} {ages}', counter(say), tick)})"] * 2,
        f"{counted}: {say.pick(either(say.spans()), either(say.prices()))}",
        f"{say.word('request')} {small}: {say.plain(3)}",
        *[f"{say.plain(3)} {say.maybe(say.word('page'), 0.3)} {few} {say.maybe(say.plain())} {counted}."] * 2,
        f"{say.plain(2)} {say.maybe(counted)} {say.maybe(say.word('page'), 0.3)} {few} {say.plain()}.",
        f"{ages} {say.plain()} {say.plain(2)}.",
        *[f"{counted} {say.plain(2)} {span}{say.maybe('.')}"] * 2,
    )


def contact(say: Writer) -> str:
    names = [f"{say.codes()[0][:5]}@{say.pick('mail', 'office', 'post')}.example" for _ in range(2)]
    return f"{say.label()}: {either(names)}"


def identifier(say: Writer) -> str:
    version = either([f"{say.random.randrange(9)}.{n}.{say.random.randrange(30)}" for n in (3, 4)])
    took = either([f"{say.random.randrange(3)}:{say.random.randrange(10, 60)}:{n}" for n in (17, 43)])
    return say.pick(
        *(f"{say.label()}: {value}" for value in (version, took, either(say.codes()))),
        contact(say),
        f"© 2027 {either([say.plain(2), say.plain(2)])}",
    )


def dated_entry(say: Writer) -> str:
    """A dated line that does not change."""
    moment = say.moment()
    when = say.pick(*say.dates(moment), say.ages()[0], f"{moment:%Y-%m-%d %H:%M:%S}")
    return f"{say.pick('', say.plain(2), say.word('status'), f'2.{say.random.randrange(50)}.0 ·')} {when}"


def badge(say: Writer) -> str:
    return comes_or_goes(say, say.word("badge"))


def bare_count(say: Writer) -> str:
    first = int(10 ** say.random.uniform(0, 3))
    counts = first, first + say.random.randint(1, 2 + first // 8)
    unit = say.pick("", "", "", "k", "万")
    return either([f"{count}{unit}" for count in counts])


def dated_count(say: Writer) -> str:
    count = say.pick(counter(say), counter(say), comes_or_goes(say, f"1 {say.word('counter')}"))
    day, (time,) = say.pick(say.word("day"), "", *say.dates(say.moment())), say.times(say.moment())
    return f"{day} {time} {say.maybe(say.plain())} {count} {say.maybe(say.plain(2), 0.2)}"


def presence(say: Writer) -> str:
    return comes_or_goes(say, f"{say.maybe(say.plain())} {say.word('audience')}")


def prose(say: Writer) -> str:
    words = say.sentence().split(" ")
    at = say.random.randrange(len(words))
    words[at] = either(
        [say.maybe(words[at], 0.8), say.pick(say.plain(), "not", say.figures()[0], say.plain(5))]
    )
    return say.pick(
        " ".join(words),
        " ".join(words),
        comes_or_goes(say, say.sentence()),
        comes_or_goes(say, say.label()),
        either([say.label(), say.label()]),
    )


NOISE: Sequence[Line] = (*(counter, clock, age, stamp) * 2, counter, audience, passing)
NEWS: Sequence[Line] = (*(figure, appointment, term, term, prose) * 2, price, status, identifier)
