"""One reader a format: a module here with `read(data: bytes) -> Iterator[Content]`."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module

from adapters.documents.content import Content
from adapters.documents.limits import MAX_MARKUP_BYTES

VERSION = 1
"""Raise it when a reader's output changes, so that the next refresh reads every file again."""


@dataclass(frozen=True)
class Format:
    module: str
    suffixes: tuple[str, ...]
    max_bytes: int

    def read(self, data: bytes) -> Iterator[Content]:
        """Imports the reader only now: nobody pays for the libraries of formats they don't have."""
        yield from import_module(f"{__name__}.{self.module}").read(data)


FORMATS = (Format("markdown", (".md", ".markdown"), MAX_MARKUP_BYTES),)


def format_for(suffix: str) -> Format | None:
    return next((each for each in FORMATS if suffix in each.suffixes), None)
