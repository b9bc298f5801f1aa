"""Broken and tricky markup, for the property tests and for benchmarks/fuzz.py."""

from watcher.documents.html.read import read_html
from watcher.documents.links import read_links
from watcher.errors import PageError
from watcher.model.watch import Limits, Watch

SLOT = "{}"  # where two copies of a page are made to differ

_WHOLE = """
    <p> </p> <div> </div> <table> </table> <tr> <td> <th> <li> <h2> </h2> <dt> <dd> <pre> <br>
    <html> </html> <head> </head> <body> </body> <svg> </svg> <select> <option> <noscript> <wbr>
    <script> </script> <script/> <SCRIPT> </script <script <style> </style> <style/> <plaintext>
    <textarea> </textarea> <title> </title> <template> </template> <iframe> </iframe> <xmp> </xmp>
    <!-- --> --!> <!--> <!x <? <![CDATA[ ]]> </ > /> < " ' "> '> = / - &#0; &amp \x00 é 价 </a>
"""
_SPACED = (
    '<a href=a.pdf>|<a href="//[">|<a title="|<a title=\'|<a href=|<a |<base href=|<b hidden>|<title |'
    "<div style=display:none>|<td rowspan=0 colspan=x>|<template shadowrootmode=open>|<!-- note |"
    '<input type=submit value=|<input type="hidden" value="|<input | type=hidden | readonly | value=|'
    '<meta content=|<meta name=robots content=|<meta |<link rel=next href=| nonce="|<script src="|'
    "<script a=| | |\n|\x0b|\x0c"
)
PIECES = [*_WHOLE.split(), *_SPACED.split("|"), *[SLOT] * 12]


def reading(snapshot):
    """All that a crawl takes from a page; None if it fails as it should."""
    try:
        version = read_html(snapshot, Watch(snapshot.url), Limits())
    except PageError:
        return None
    found = read_links(version.tree)
    return version, found.base, [link.href for link in found.links]
