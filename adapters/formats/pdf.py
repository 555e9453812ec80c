"""PDFs that hold text."""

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
from adapters.formats.pdf_layout import blocks_of
from adapters.formats.pdf_lines import TextLine, lines_on

# PDFium is not thread-safe, even across documents. Everything is closed before this is released,
# so that no finaliser calls into it from another thread.
_PDFIUM = threading.Lock()


def read(data: bytes) -> Iterator[Content]:
    _check_streams(data)
    with _PDFIUM, closing(_open(data)) as document:
        pages = list(_pages(document))
    blank = [str(number) for number, lines in enumerate(pages, 1) if not lines]
    if len(blank) == len(pages):
        raise UnreadableError("no text: it is probably scanned, and needs OCR first")
    listed = ", ".join(blank[:10]) + (f" and {len(blank) - 10} more" if blank[10:] else "")
    warning = f"no text on page{'s' * (len(blank) > 1)} {listed}: scanned or blank"
    yield Content(list(blocks_of(pages)), warnings=(warning,) if blank else ())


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


def _pages(document: pdfium.PdfDocument) -> Iterator[list[TextLine]]:
    if len(document) > MAX_PAGES:
        raise UnreadableError(f"more than the limit of {MAX_PAGES:,} pages")
    characters = 0
    for index in range(len(document)):
        with closing(document[index]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            if characters > MAX_TEXT_BYTES:
                raise UnreadableError(f"its text is {too_large(MAX_TEXT_BYTES)}")
            lines = lines_on(text)
        yield lines
