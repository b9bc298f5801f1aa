"""What the patterns are built from."""


def any_of(*alternatives: str) -> str:
    return f"(?:{'|'.join(alternatives)})"


_BREAK = r"[·•|–—/,;:()\[\]，、：（）،-]"
START = rf"(?:^|(?<={_BREAK})|(?<={_BREAK} ))"
STOP = rf"(?=[.。!]?$| ?{_BREAK})"
