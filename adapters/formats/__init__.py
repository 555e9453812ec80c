"""One reader a format: a module here with `read(data: bytes) -> Iterator[Content]`."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module

from adapters.formats.content import Content
from adapters.formats.limits import MAX_FILE_BYTES, MAX_MARKUP_BYTES, MAX_TEXT_BYTES

VERSION = 4
"""Raise it when a reader's output changes, so that the next refresh reads every file again."""

_OFFICE = "application/vnd.openxmlformats-officedocument"


@dataclass(frozen=True)
class Format:
    module: str
    suffixes: tuple[str, ...]
    media_type: str
    max_bytes: int
    holds_many: bool = False
    reads_ahead: bool = False
    """Its reader is slow and sees every page before it yields, so it is told how much is wanted."""

    def read(self, data: bytes, most_passages: int = sys.maxsize) -> Iterator[Content]:
        """Imports the reader only now: nobody pays for the libraries of formats they don't have."""
        read = import_module(f"{__name__}.{self.module}").read
        yield from read(data, most_passages) if self.reads_ahead else read(data)


FORMATS = (
    Format("markdown", (".md", ".markdown"), "text/markdown", MAX_MARKUP_BYTES),
    Format("mdx", (".mdx",), "text/mdx", MAX_MARKUP_BYTES),
    Format("text", (".txt", ".text", ".log"), "text/plain", MAX_TEXT_BYTES),
    Format("rst", (".rst",), "text/x-rst", MAX_MARKUP_BYTES),
    Format("html", (".html", ".htm", ".xhtml"), "text/html", MAX_MARKUP_BYTES),
    Format("pdf", (".pdf",), "application/pdf", MAX_FILE_BYTES, reads_ahead=True),
    Format("docx", (".docx",), f"{_OFFICE}.wordprocessingml.document", MAX_FILE_BYTES),
    Format("pptx", (".pptx",), f"{_OFFICE}.presentationml.presentation", MAX_FILE_BYTES),
    Format("xlsx", (".xlsx", ".xlsm"), f"{_OFFICE}.spreadsheetml.sheet", MAX_FILE_BYTES),
    Format("csv", (".csv", ".tsv"), "text/csv", MAX_TEXT_BYTES),
    Format("articles", (".json", ".jsonl", ".ndjson"), "application/json", MAX_TEXT_BYTES, True),
)


def format_for(name: str) -> Format | None:
    lower = name.lower()
    return next((each for each in FORMATS if lower.endswith(each.suffixes)), None)


def format_for_media(media_type: str, name: str) -> Format | None:
    """The format of a download: by its media type, or by its name if that type says too little."""
    if media_type == "application/xhtml+xml":
        media_type = "text/html"
    served = next((each for each in FORMATS if each.media_type == media_type), None)
    return format_for(name) or served if media_type == "text/plain" or not served else served
