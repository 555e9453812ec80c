"""The source that an address names."""

import re
from pathlib import Path

from adapters.sources.folder import FolderSource
from core.knowledge.document import DocumentSource


def open_source(path_or_url: str, *, base_url: str | None = None) -> DocumentSource:
    """A file, folder or site. Nothing is read until it is scanned.

    `base_url` is where a folder's pages are published, so that citations can link there.
    """
    if re.match(r"[a-z][a-z0-9+]+://", path_or_url, re.I):
        from adapters.sources.site.crawl import SiteSource  # Folders need no HTTP client.

        return SiteSource(path_or_url)
    return FolderSource(Path(path_or_url), base_url=base_url)
