"""Text that changes by itself."""


def steady(text: str) -> str:
    return text
