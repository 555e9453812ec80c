"""The shelf that an address names."""

import re
from pathlib import Path

from adapters.sources.folder import FolderShelf
from core.knowledge.document import Shelf


def open_shelf(path_or_url: str, *, base_url: str | None = None) -> Shelf:
    """A file, folder or site. Nothing is read until it is scanned.

    `base_url` is where a folder's pages are published, so that citations can link there.
    """
    if re.match(r"[a-z][a-z0-9+]+://", path_or_url, re.I):
        from adapters.sources.site.shelf import SiteShelf  # Folders need no HTTP client.

        return SiteShelf(path_or_url)
    return FolderShelf(Path(path_or_url), base_url=base_url)
