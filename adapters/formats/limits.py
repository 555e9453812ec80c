"""Bounds on what is read. docs/documents.md states them."""

MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 200 * MEGABYTE
MAX_TEXT_BYTES = 50 * MEGABYTE
"""For a file that is all text, and for the text that comes out of any one document."""
MAX_MARKUP_BYTES = 10 * MEGABYTE
"""For one Markdown, reStructuredText or HTML page, whose parsed form is many times its size."""
MAX_UNPACKED_BYTES = 1024 * MEGABYTE
MAX_OFFICE_XML_BYTES = 100 * MEGABYTE
MAX_PDF_STREAM_BYTES = 100 * MEGABYTE
MAX_PACKING_RATIO = 100
"""Documents pack about ten to one, and bombs a thousand to one."""
MAX_MEMBERS = 50_000
MAX_PAGES = 5_000
MAX_ROWS = 250_000
MAX_CELLS = 2_500_000

MAX_READING_SECONDS = 600.0
MAX_READER_BYTES = 2048 * MEGABYTE
"""For a command. A worker, which must stay up and answer, allows READER_MEMORY_MB."""

MAX_SITE_PAGES = 10_000
MAX_SITE_BYTES = 2048 * MEGABYTE
MAX_SITE_SECONDS = 3600.0
MAX_REQUEST_SECONDS = 60.0
MAX_SITEMAPS = 200

MAX_DOWNLOAD_BYTES = 25 * MEGABYTE
"""For a file that a connector fetches, which a worker holds in memory."""
MAX_REPLY_BYTES = 35 * MEGABYTE
"""Room for such a file in Base64."""


def too_large(limit: int) -> str:
    return f"larger than the limit of {limit // MEGABYTE:,} MB"
