"""The shelf that an address names."""

from pathlib import Path

from adapters.documents.folder import FolderShelf
from core.knowledge.document import Shelf


def open_shelf(path_or_url: str, *, base_url: str | None = None) -> Shelf:
    """A file, folder or site. Nothing is read until it is scanned.

    `base_url` is where a folder's pages are published, so that citations can link there.
    """
    return FolderShelf(Path(path_or_url), base_url=base_url)
