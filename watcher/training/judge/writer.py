"""Words, dates and figures for generated pages, in one language."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random
from typing import Literal
from uuid import UUID

from babel import Locale
from babel.dates import format_date, format_time, format_timedelta
from babel.numbers import format_currency, format_decimal
from babel.units import format_unit

from watcher.words.vocabulary import languages

_CURRENCIES = ("USD", "EUR", "EUR", "GBP", "CHF", "SEK", "PLN", "BRL", "JPY", "INR", "TRY", "CZK")


@dataclass(frozen=True, slots=True)
class Filler:
    """Texts from real pages. The judge sees their shape and their listed words, never the texts."""

    labels: Sequence[str]
    titles: Sequence[str]
    sentences: Sequence[str]


class Writer:
    def __init__(self, random: Random, filler: Filler) -> None:
        self.random, self._filler = random, filler
        code = random.choice([*languages(), *["en"] * 20, *["de", "fr", "es", "zh"] * 3])
        self._locale, self._words = Locale.parse(code), languages()[code]
        self._is_borrowed = code == "en" or random.random() < 0.6
        self._names = sorted({*self._locale.territories.values(), *self._locale.languages.values()})
        self.space = "" if code in ("zh", "ja", "th") else " "

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def chance(self, chance: float) -> bool:
        return self.random.random() < chance

    def maybe(self, text: str, chance: float = 0.5) -> str:
        return text if self.chance(chance) else ""

    def word(self, sense: str) -> str:
        word = self.random.choice(self._words.get(sense) or languages()["en"][sense]).replace("*", "e")
        return word.capitalize() if self.chance(0.5) else word

    def plain(self, most: int = 1) -> str:
        """A few words that mean nothing to the judge."""
        names = (self.random.choice(self._names).split()[0][:9] for _ in range(self.random.randint(1, most)))
        return self.space.join(names)

    def label(self) -> str:
        return self.random.choice(self._filler.labels) if self._is_borrowed else self.plain(2)

    def title(self) -> str:
        return (
            self.random.choice(self._filler.titles)
            if self._is_borrowed
            else f"{self.plain(3)} {self.plain(6)}"
        )

    def sentence(self) -> str:
        return (
            self.random.choice(self._filler.sentences)
            if self._is_borrowed
            else f"{self.plain(9)}, {self.plain(12)}."
        )

    def moment(self) -> datetime:
        return datetime(2026, 1, 1) + timedelta(seconds=self.random.randrange(5 * 10**7))  # noqa: DTZ001

    def dates(self, *moments: datetime) -> list[str]:
        """The dates, all in one style."""
        style = self.pick("short", "medium", "long", "long", "full", "yyyy-MM-dd", "dd.MM.yyyy", "d MMM")
        return [format_date(moment, style, self._locale) for moment in moments]

    def times(self, *moments: datetime, seconds: bool = False) -> list[str]:
        style = self.pick("medium", "HH:mm:ss") if seconds else self.pick("short", "HH:mm", "HH:mm")
        return [format_time(moment, style, locale=self._locale) for moment in moments]

    def ages(self) -> list[str]:
        first = 10 ** self.random.uniform(1.5, 7.3)
        style: Literal["long", "short"] = "long" if self.chance(0.7) else "short"
        spans = first, first * self.random.uniform(1.5, 30)
        return [
            format_timedelta(-int(span), add_direction=True, format=style, locale=self._locale)
            for span in spans
        ]

    def spans(self) -> list[str]:
        unit = self.random.choice((60, 3600, 86400, 86400))
        return [
            format_timedelta(self.random.randint(2, 30) * unit, threshold=1.5, locale=self._locale)
            for _ in range(2)
        ]

    def unit(self, name: str) -> str:
        return format_unit(5, f"duration-{name}", locale=self._locale).replace("5", "").strip()

    def counts(self, *, falls: float = 0.1) -> list[str]:
        first = int(10 ** self.random.uniform(0, 5))
        step = 1 + int(first * 10 ** self.random.uniform(-3, -0.3) + self.random.choice((0, 0, 1, 2, 7)))
        pair = (first + step, first) if self.chance(falls) else (first, first + step)
        if first > 2000 and self.chance(0.2):
            return [f"{count / 1000 + n / 10:.1f}k" for n, count in enumerate(pair)]
        return [format_decimal(count, locale=self._locale) if first % 2 else str(count) for count in pair]

    def figures(self) -> list[str]:
        """Two figures such as someone sets or measures."""
        scale = self.random.choice((1, 1, 1, 1, 5, 10, 100, 500, 0.1, 0.25, 0.01))
        return [
            format_decimal(round(n * scale, 2), locale=self._locale)
            for n in self.random.sample(range(1, 60), 2)
        ]

    def prices(self) -> list[str]:
        currency, amount = (
            self.pick(*_CURRENCIES),
            round(10 ** self.random.uniform(0.5, 4.5), self.random.choice((0, 2))),
        )
        amounts = amount, amount * self.random.choice((0.7, 0.9, 0.98, 1.05, 1.2))
        if self.chance(0.25):
            word = self.word("money")
            return [f"{amount:.0f} {word}" for amount in amounts]
        return [format_currency(amount, currency, locale=self._locale) for amount in amounts]

    def codes(self) -> list[str]:
        length = self.random.choice((7, 8, 12, 16, 32))
        codes = [UUID(int=self.random.getrandbits(128)) for _ in range(2)]
        return [str(code) if length == 32 and self.space else code.hex[:length] for code in codes]
