"""Which addresses belong to a site. Checks take the same parsed `URL` that is then requested."""

import mimetypes
import re
from collections.abc import Iterable

from yarl import URL

from adapters.formats import format_for

_MAX_LENGTH = 2000
_TRACKING = re.compile(r"(?:utm_\w+|gclid|fbclid)=")
_SCRIPTED_PAGES = (".php", ".asp", ".aspx", ".jsp", ".cgi", ".shtml")


def resolve(base: URL, reference: str) -> URL | None:
    """A link's target without its fragment, or None unless it is a plain web address."""
    try:
        url = base.join(URL(reference.strip()))
        has_login = url.user is not None or url.password is not None
        if url.scheme not in ("http", "https") or not url.host or has_login:
            return None
        query = "&".join(p for p in url.raw_query_string.split("&") if not _TRACKING.match(p))
        whole = f"{url.origin()}{url.raw_path}{'?' * bool(query)}{query}"
        return URL(whole) if len(whole) <= _MAX_LENGTH else None
    except ValueError:
        return None


def same_origin(one: URL, other: URL) -> bool:
    return (one.scheme, one.raw_host, one.port) == (other.scheme, other.raw_host, other.port)


def is_under(url: URL, folder: URL) -> bool:
    return same_origin(url, folder) and f"{url.path}/".startswith(folder.path)


def folder_of(page: URL, links: Iterable[URL]) -> URL:
    """/docs is a folder if it links to anything below it, and otherwise a page in its parent."""
    own = page.with_path(page.raw_path.rstrip("/") + "/", encoded=True)
    has_children = any(is_under(link, own) and len(link.path) > len(own.path) for link in links)
    return own if page.path.endswith("/") or has_children else own.join(URL(".."))


def may_be_a_document(url: URL) -> bool:
    """Not an image, a script, a download, a feed of data, or Sphinx's copy of a page's source."""
    if "/_sources/" in url.path:
        return False
    if reader := format_for(url.name):
        return not reader.holds_many
    suffix = url.suffix.lower()
    # The end of /releases/2.1 looks like a suffix, and is one for manual pages.
    if suffix in _SCRIPTED_PAGES or suffix[1:].isdecimal():
        return True
    return mimetypes.guess_type(url.name) == (None, None)
