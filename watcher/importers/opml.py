"""A feed reader's subscriptions."""

from __future__ import annotations

import re

from lxml import etree

from watcher.errors import UsageError
from watcher.importers.job import Job, Source


def read_outlines(text: str, name: str) -> Source:
    """A job for each feed, with the folders that it stands in as its tags."""
    # Many readers write a bare & in an address.
    text = re.sub(r"&(?!(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);)", "&amp;", text.lstrip())
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise UsageError(f"{name} is not well-formed OPML at line {error.lineno}.") from None
    jobs: dict[str, Job] = {}
    for outline in root.iter("outline"):
        given = {str(key).lower(): value for key, value in outline.items()}
        if not (url := given.get("xmlurl") or given.get("url") or given.get("htmlurl")):
            continue
        url = re.sub(r"^feed:(?://|(?=http))", "", url.strip())
        job = Job.at(url, given.get("title") or given.get("text"))
        job = jobs.setdefault(job.options.get("url", url), job)
        folders = [above.get("title") or above.get("text") for above in outline.iterancestors("outline")]
        job.add("tags", [*reversed(folders), *re.split("[,/]", given.get("category", ""))])
    if not jobs:
        raise UsageError(f"{name} holds no feed.")
    return Source(name, list(jobs.values()))
