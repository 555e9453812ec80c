"""What the HTTP clients of the models, the reference and the sites share."""

import math
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from urllib.request import getproxies, proxy_bypass

from yarl import URL

REDIRECTS = (301, 302, 303, 307, 308)


def retry_after(headers: Mapping[str, str]) -> float:
    """The seconds that a server asks us to wait, as a number or a date, or else 0."""
    value = headers.get("retry-after", "")
    try:
        seconds = mktime_tz(date) - time.time() if (date := parsedate_tz(value)) else float(value)
    except (ValueError, OverflowError):
        return 0.0
    return max(seconds, 0.0) if math.isfinite(seconds) else 0.0


def proxy_for(url: URL) -> str | None:
    """The environment's proxy. aiohttp's `trust_env` would also send the passwords in .netrc."""
    return None if proxy_bypass(url.host or "") else getproxies().get(url.scheme)
