"""How long a host rests after it has asked for it."""

from __future__ import annotations

from datetime import UTC
from email.utils import parsedate_to_datetime

BACKOFF_STATUSES = (429, 503)
_FIRST, _DAY, _WEEK = 60.0, 86400.0, 7 * 86400.0


def backoff_seconds(retry_after: str | None, strikes: int, now: float) -> float:
    """The longer of Retry-After and a minute that doubles with each earlier strike."""
    own = min(_FIRST * 2.0 ** min(strikes, 20), _DAY)
    return max(own, min(_asked((retry_after or "").strip(), now), _WEEK))


def _asked(retry_after: str, now: float) -> float:
    if retry_after.isascii() and retry_after.replace(".", "", 1).isdigit():
        return float(retry_after)
    try:
        moment = parsedate_to_datetime(retry_after)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - now
    except (ValueError, OverflowError):
        return 0.0
