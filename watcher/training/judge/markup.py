"""One generated site's habits of markup. What changes inside a `data-noise` box is noise."""

from random import Random

from watcher.training.judge.writer import Filler, Writer

MARK = "data-noise"
BY_WORDS = f"{MARK}=words"  # on a line that would be noise wherever it stood


class Site(Writer):
    def __init__(self, seed: object, filler: Filler) -> None:
        super().__init__(Random(str(seed)), filler)
        self.has_landmarks, self.has_names = self.chance(0.6), self.chance(0.8)
        self._links = 0

    def some(self, least: int, most: int) -> range:
        return range(self.random.randint(least, most))

    def box(self, inner: str, names: str = "", landmark: str = "", *, noise: bool = False) -> str:
        tag = landmark if landmark and self.has_landmarks else "div"
        name = self.pick(*names.split()) if names and self.has_names else "k" + self.pick(*"abcdefghij")
        return f'<{tag} class="{name}"{f" {MARK}" * noise}>{inner}</{tag}>'

    def link(self, text: str, host: str = "", query: str = "") -> str:
        return f"<a {self.href(host, query)}>{text}</a>"

    def href(self, host: str = "", query: str = "") -> str:
        self._links += 1
        return f'href="{host}/p/{self._links}{query}"'


def tags(name: str, *texts: str) -> str:
    return "".join(f"<{name}>{text}</{name}>" for text in texts)
