"""Invented shop pages and files, and ways to read and check them."""

import io
import json
import zipfile
import zlib
from html import escape

from watcher.model.content import Snapshot
from watcher.model.pages import Fetch
from watcher.model.watch import Limits, Watch
from watcher.reading import read

URL = "https://example.com/terms"
HTML = "text/html; charset=utf-8"


def snapshot(body, type):
    return Snapshot(URL, body.encode() if isinstance(body, str) else body, type)


def version_of(body, type=None, limits=None, **options):
    return read(snapshot(body, type), Watch.from_options({"url": URL, **options}), limits or Limits())


def offers_of(body, type=HTML, **options):
    return version_of(body, type, kind="price", **options).offers


def prices_of(body, type=HTML, **options):
    return {offer.name: offer.price_text for offer in offers_of(body, type, **options)}


def checker(watcher, offline, type, **options):
    """Configures one watch, and returns a function that checks it against a body."""
    watcher.configure({"url": URL, **options})
    return lambda body: offline.check(Fetch(200, snapshot(body, type)))


def alerted(line):
    return [event["summary"] for event in line["events"]]


def counted(line):
    return [(e["op"], e["before"], e["after"]) for e in line["edits"] if not e.get("ignored")]


def shop(main, head="", name="Alder kettle", lang="en"):
    return f"""<!doctype html><html lang="{lang}"><head><title>{name} | Norrow</title>{head}</head><body>
<header><nav><a href="/">Home</a> <a href="/cart">Cart: $0.00</a></nav></header>
<main><h1>{name}</h1>{main}</main><footer>Free delivery on orders over $50</footer></body></html>"""


def json_ld(offers, **product):
    data = {"@context": "https://schema.org", "@type": "Product", "name": "Alder kettle", "offers": offers}
    return f'<script type="application/ld+json">{json.dumps(data | product)}</script>'


def offer(price, stock="InStock", **more):
    terms = {"price": price, "priceCurrency": "USD", "availability": f"https://schema.org/{stock}"}
    return {"@type": "Offer", **terms, **more}


def cards(prices, box='class="grid"', query=""):
    items = "".join(
        f'<li class="card"><a href="/p/{name}{query}"><img src="/i.png"><h3>{name}</h3></a>'
        f'<span class="price">{price}</span></li>'
        for name, price in prices.items()
    )
    return f"<ul {box}>{items}</ul>"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def word(text, author="", *, escaped=True, header=""):
    """A Word file with the heading "Breaches" and one paragraph."""
    schemas = "http://schemas.openxmlformats.org"
    heading = '<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Breaches</w:t></w:r></w:p>'
    body = f"{heading}<w:p><w:r><w:t>{escape(text) if escaped else text}</w:t></w:r></w:p>"
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{schemas}/package/2006/content-types"/>',
            "word/header1.xml": f"<hdr><p><r><t>{header}</t></r></p></hdr>",
            "docProps/author.txt": author,
            "word/document.xml": f'<w:document xmlns:w="{schemas}/wordprocessingml/2006/main">'
            f"<w:body>{body}</w:body></w:document>",
        }
    )


def pdf(*pages, trailer=b""):
    """Each page is a list of lines, or the bytes of its content stream."""
    kids = b" ".join(b"%d 0 R" % (4 + 2 * n) for n in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages)),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for n, page in enumerate(pages):
        if isinstance(page, list):
            page = f"BT /F 10 Tf 14 TL 40 780 Td {''.join(f'({line}) Tj T* ' for line in page)}ET".encode()
        stream = zlib.compress(page)
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
            b"/Contents %d 0 R>>" % (5 + 2 * n),
            b"<</Length %d/Filter/FlateDecode>>\nstream\n%s\nendstream" % (len(stream), stream),
        ]
    body, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    end = b"trailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n" % (len(objects) + 1, trailer, len(body))
    return body + table + end + b"%%EOF\n"
