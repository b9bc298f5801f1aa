"""The preview's verdicts, of which those on long paragraphs rest on a sample."""

from tests.diff.pages import URL, page, version
from watcher.model.watch import Watch
from watcher.noise.quiet import quiet_reasons


def test_a_sample_gives_the_verdicts_that_trying_every_paragraph_would(monkeypatch):
    def prose(subject):
        said = "and the carrier then brings the pallets to the gate that the customer has named in the order"
        return "".join(f"<p>The {subject} packs lot {n} at our own yard {said}.</p>" for n in range(40))

    read = version(page(prose("seller"), foot=prose("group")), "text/html")
    sampled = quiet_reasons(read, Watch(URL))
    monkeypatch.setattr("watcher.noise.quiet._SAMPLE", 1000)
    assert sampled == quiet_reasons(read, Watch(URL))
    assert {None, "footer"} <= set(sampled)
