"""PDFs that hold text."""

import math
import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress

import pypdfium2 as pdfium
from pypdfium2 import raw

from adapters.formats.content import Content, UnreadableError
from adapters.formats.limits import (
    MAX_PAGES,
    MAX_PDF_STREAM_BYTES,
    MAX_TEXT_BYTES,
    MAX_UNPACKED_BYTES,
    MEGABYTE,
    too_large,
)
from adapters.formats.pdf_drawings import drawings_on
from adapters.formats.pdf_grids import lines_of
from adapters.formats.pdf_layout import blocks_of
from adapters.formats.pdf_lines import TextLine
from adapters.formats.pdf_words import words_on
from adapters.formats.symbols import symbol_warnings
from core.knowledge.passages import PASSAGE_CHARACTERS

# PDFium is not thread-safe, even across documents. Everything is closed before this is released,
# so that no finaliser calls into it from another thread.
_PDFIUM = threading.Lock()

_UNREAD = "only the first {:,} of its {:,} pages were read"
_BLANK = "no text on {}: scanned or blank"
_FIELDS = "the form fields or typed notes on {} were not read"
_ICONS = "small pictures among the text of {}, which may be ticks or crosses, were not read"
_UNSURE = "the columns of a table on {} are unclear, so its cells are not named"


def read(data: bytes, most_passages: int) -> Iterator[Content]:
    _check_streams(data)
    faults: dict[str, list[int]] = {fault: [] for fault in (_BLANK, _FIELDS, _ICONS, _UNSURE)}
    with _PDFIUM, closing(_open(data)) as document:
        pages = list(_enough(_pages(document, faults), most_passages))
        unread = [_UNREAD.format(len(pages), len(document))] if len(pages) < len(document) else []
    if not any(pages):
        raise UnreadableError("no text: it is probably scanned, and needs OCR first")
    blocks = list(blocks_of(pages, faults[_UNSURE]))
    warnings = (fault.format(_listed(numbers)) for fault, numbers in faults.items() if numbers)
    yield Content(blocks, warnings=(*unread, *warnings, *symbol_warnings(blocks)))


def _enough(pages: Iterator[list[TextLine]], passages: int) -> Iterator[list[TextLine]]:
    """The first pages that hold about this many passages. No passage spans two."""
    for lines in pages:
        yield lines
        passages -= math.ceil(sum(len(line.text) for line in lines) / PASSAGE_CHARACTERS)
        if passages < 0:
            return


def _listed(pages: list[int]) -> str:
    more = f" and {len(pages) - 10} more" if pages[10:] else ""
    return f"page{'s' * (len(pages) > 1)} {', '.join(map(str, pages[:10]))}{more}"


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError("encrypted: protected by a password") from None
        raise UnreadableError("damaged, or not a PDF") from None


def _check_streams(data: bytes) -> None:
    """PDFium inflates a page's streams whole, so their size is measured first, piece by piece."""
    total = 0
    for match in re.finditer(rb">>\s*stream\r?\n", data):
        header = data[max(0, match.start() - 1000) : match.start()].rpartition(b" obj")[2]
        if re.search(rb"/Subtype\s*/Image", header):
            continue  # Never decoded for text.
        size, position, inflater = 0, match.end(), zlib.decompressobj()
        with suppress(zlib.error):
            while not inflater.eof and position < len(data) and size <= MAX_PDF_STREAM_BYTES:
                size += len(inflater.decompress(data[position : position + MEGABYTE // 256]))
                position += MEGABYTE // 256
        total += size
        if size > MAX_PDF_STREAM_BYTES or total > MAX_UNPACKED_BYTES:
            raise UnreadableError(f"once unpacked, {too_large(MAX_PDF_STREAM_BYTES)}")


def _pages(document: pdfium.PdfDocument, faults: dict[str, list[int]]) -> Iterator[list[TextLine]]:
    if len(document) > MAX_PAGES:
        raise UnreadableError(f"more than the limit of {MAX_PAGES:,} pages")
    characters = 0
    for index in range(len(document)):
        with closing(document[index]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            if characters > MAX_TEXT_BYTES:
                raise UnreadableError(f"its text is {too_large(MAX_TEXT_BYTES)}")
            drawings = drawings_on(page)
            words = words_on(text, drawings.level)
        baselines = {(line[0].baseline, line[0].size) for line in words}
        has_icons = any(0 < y - base < size for _, y in drawings.icons for base, size in baselines)
        for fault, found in (
            (_BLANK, not words),
            (_FIELDS, drawings.has_fields),
            (_ICONS, has_icons),
        ):
            faults[fault] += [index + 1] * found
        yield lines_of(words, drawings)
