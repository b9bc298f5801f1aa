"""Invented articles, and a folder of them with labels."""

import json
import random

_WORDS = (
    "the harbour board said that new ferry fares will rise from spring because fuel and wages cost more "
    "than planned while island residents asked for an earlier boat on school days"
)
MENU = (
    "<nav><ul>"
    + "".join(f"<li><a href=/{n}>{n}</a>" for n in ("Home", "News", "Sport", "Shop"))
    + "</ul></nav>"
)
FOOTER = "<footer><p>© 2026 Norrow Post. All rights reserved.</p><a href=/privacy>Privacy</a></footer>"


def sentences(seed, count=6):
    chance = random.Random(seed)
    return [" ".join(chance.choices(_WORDS.split(), k=40)).capitalize() + "." for _ in range(count)]


def article(paragraphs, title="Ferry fares rise", byline="By Ada Quill, 4 March 2026", head="", after=""):
    body = "".join(each if each.startswith("<") else f"<p>{each}</p>" for each in paragraphs)
    return (
        f"<html><head><title>{title} | Norrow Post</title>{head}</head><body>{MENU}<main><article>"
        f"<h1>{title}</h1><div class=byline>{byline}</div><div class=story>{body}</div></article>"
        f"{after}</main>{FOOTER}</body></html>"
    )


def write_corpus(folder, sites=8):
    folder.mkdir()
    truth = {}
    for number in range(2 * sites):
        paragraphs, title = sentences(number), f"Notice {number} of the board"
        (folder / f"p{number}.html").write_text(article(paragraphs, title), "utf-8")
        truth[f"p{number}"] = {
            "url": f"https://{'www' if number % 2 else 'news'}.site{number // 2}.example/{number}",
            "type": "article",
            "title": title,
            "author": "Ada Quill",
            "date": "2026-03-04",
            "text": "\n".join(paragraphs),
        }
    (folder / "truth.json").write_text(json.dumps(truth))
    return folder
