"""The table of products and their prices in each shop."""

from fastapi import APIRouter
from starlette.responses import Response

from watcher.prices.comparing import shops_of
from watcher.web.lookup import Offset, Words
from watcher.web.screen import PER_SCREEN, Viewing, screenful
from watcher.web.wording import link

router = APIRouter()


@router.get("/prices")
def compare_prices(screen: Viewing, q: Words = "", offset: Offset = 0) -> Response:
    rows, more = screenful(screen.browse.compare_prices(item=q)[offset : offset + PER_SCREEN + 1])
    later = more and link("/prices", q=q, offset=offset + PER_SCREEN)
    return screen.show("compare.html", rows=rows, shops=shops_of(rows), q=q, later=later)
