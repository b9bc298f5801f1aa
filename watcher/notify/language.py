"""A digest's own words, numbers and times, in its reader's language."""

from __future__ import annotations

import gettext
from datetime import tzinfo
from functools import cache
from importlib.resources import files
from io import BytesIO

from watcher.times import local

_PERSIAN_DIGITS = str.maketrans("0123456789,", "۰۱۲۳۴۵۶۷۸۹٬")


class Language:
    def __init__(self, code: str) -> None:
        self.code, self.is_right_to_left = code, code == "fa"
        self._catalogue = gettext.NullTranslations() if code == "en" else _catalogue(code)

    def gettext(self, message: str, **values: str | int) -> str:
        return self._fill(self._catalogue.gettext(message), values)

    def ngettext(self, one: str, several: str, count: int) -> str:
        return self._fill(self._catalogue.ngettext(one, several, count), {"count": count})

    def listed(self, parts: list[str]) -> str:
        return {"fa": "، ", "zh": "、"}.get(self.code, ", ").join(parts)

    def time(self, moment: float, zone: tzinfo | None) -> str:
        shown = local(moment, zone)
        if self.code == "en":
            return f"{shown:%d %b %Y, %H:%M %Z}".lstrip("0")
        from babel.dates import format_date

        words = f"{format_date(shown.date(), 'medium', self.code)} {shown:%H:%M}"
        return f"{self._digits(words)} {shown:%Z}"

    def _fill(self, message: str, values: dict[str, str | int]) -> str:
        return message.format(**{k: self._number(v) if isinstance(v, int) else v for k, v in values.items()})

    def _number(self, number: int) -> str:
        if self.code == "en":
            return f"{number:,}"
        from babel.numbers import format_decimal

        return self._digits(format_decimal(number, locale=self.code))

    def _digits(self, text: str) -> str:
        return text.translate(_PERSIAN_DIGITS) if self.code == "fa" else text


language = cache(Language)


def _catalogue(code: str) -> gettext.NullTranslations:
    """A language's translations, compiled on loading so that no .mo file can be out of date."""
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = BytesIO()
    write_mo(compiled, read_po(BytesIO(files(__package__).joinpath(f"locale/{code}.po").read_bytes())))
    return gettext.GNUTranslations(BytesIO(compiled.getvalue()))
