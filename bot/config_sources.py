"""redraft.toml's `[[sources]]` entries, and what they may hold."""

import re
from pathlib import Path
from typing import Annotated, Self

from pydantic import (
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from adapters.sources.registry import KINDS
from core.knowledge.access import DEFAULT_COLLECTION, refuse_collection_name
from core.knowledge.catalogue import SourceStatus
from core.value import Value

_Url = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^https?://")]
_LOGIN = re.compile(r"(?<=://)[^/]*@")


class SourceEntry(Value):
    """A file, folder, site or service that `serve` keeps indexed."""

    model_config = ConfigDict(extra="forbid")

    kind: Annotated[str, StringConstraints(to_lower=True)] | None = None
    path: str | None = None
    url: _Url | None = None
    api_url: _Url | None = None
    collection: str = Field(default=DEFAULT_COLLECTION, min_length=1)
    base_url: _Url | None = None
    refresh_minutes: float | None = Field(default=None, gt=0)
    include_restricted: bool = False
    env_prefix: str = ""

    @model_validator(mode="after")
    def _one_address(self) -> Self:
        if bool(self.path) == bool(self.url):
            raise ValueError("needs either path or url")
        return self

    @model_validator(mode="after")
    def _suits_its_kind(self) -> Self:
        if self.kind is None:
            if only := self.model_fields_set & {"api_url", "include_restricted", "env_prefix"}:
                raise ValueError(f"has {min(only)}, which needs a kind")
        elif self.kind not in KINDS:
            raise ValueError(f"should have one of these kinds: {', '.join(KINDS)}")
        elif self.path or self.base_url:
            raise ValueError("has a kind, so it takes a url, and neither path nor base_url")
        elif refusal := refuse_collection_name(self.collection):
            raise ValueError(f"has a collection that can't be used. {refusal.rstrip('.')}")
        elif any(_LOGIN.search(url or "") for url in (self.url, self.api_url)):
            raise ValueError("has a login in its URL. Credentials belong in the environment")
        return self

    @property
    def address(self) -> str:
        return self.url or str(Path(self.path or "").expanduser())

    @property
    def name(self) -> str:
        """Its address as it may be shown and stored, which is without a password."""
        return _LOGIN.sub("", self.address)

    @property
    def status(self) -> SourceStatus:
        """As it is before its first sync."""
        kind = self.kind or ("site" if self.url else "folder")
        return SourceStatus(kind=kind, address=self.name, collection=self.collection)

    @property
    def refresh_seconds(self) -> float:
        return 60 * (self.refresh_minutes or (60 if self.kind else 360 if self.url else 0.25))
