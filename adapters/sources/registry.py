"""The source that an address names. Each is imported only when it is used."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from core.knowledge.document import DocumentSource

if TYPE_CHECKING:
    from adapters.sources.connector import Connector


@dataclass(frozen=True)
class Kind:
    connector: str
    """The class, in the module that has the kind's name."""
    credentials: tuple[str, ...]
    """The settings that it may be given."""
    usual_url: str
    """A pattern, by which `redraft index` suggests the connector."""


KINDS = {
    "confluence": Kind(
        "Confluence", ("CONFLUENCE_EMAIL", "CONFLUENCE_TOKEN"), r"[^/]+\.atlassian\.net/wiki"
    ),
    "notion": Kind("Notion", ("NOTION_TOKEN",), r"([^/]+\.)?notion\.(so|com|site)/"),
    "zendesk": Kind(
        "Zendesk", ("ZENDESK_CLIENT_ID", "ZENDESK_CLIENT_SECRET"), r"[^/]+/hc/[a-z]{2}\b"
    ),
    "drive": Kind("Drive", ("GOOGLE_APPLICATION_CREDENTIALS",), r"(drive|docs)\.google\.com/"),
    "github": Kind("GitHub", ("GITHUB_TOKEN",), r"(www\.)?github\.com/"),
}


def open_source(path_or_url: str, *, base_url: str | None = None) -> DocumentSource:
    """A file, folder or site. Nothing is read until it is scanned.

    `base_url` is where a folder's pages are published, so that citations can link there.
    """
    if re.match(r"[a-z][a-z0-9+]+://", path_or_url, re.I):
        from adapters.sources.site.crawl import SiteSource

        return SiteSource(path_or_url)
    from adapters.sources.folder import FolderSource

    return FolderSource(Path(path_or_url), base_url=base_url)


def open_connector(
    kind: str, url: str, api_url: str | None, credentials: Mapping[str, str], *, restricted: bool
) -> "Connector":
    """Raises `SetupError` if `url` names nothing that this kind can read."""
    made: type[Connector] = getattr(import_module(f"{__package__}.{kind}"), KINDS[kind].connector)
    return made(url, api_url, credentials, restricted=restricted)


def likely_kind(url: str) -> str | None:
    usual = (name for name, kind in KINDS.items() if re.match(f"https?://{kind.usual_url}", url))
    return next(usual, None)
