"""A number with its noun, for the commands and the web page, which are in English."""


def count_of(number: int, noun: str) -> str:
    ending = "" if number == 1 else "es" if noun.endswith(("ch", "ss")) else "s"
    return f"{number:,} {noun}{ending}"
