"""Prints untrusted text safely: without rich's markup or escape codes, and in any encoding."""

import codecs
import io
import re
import sys
from typing import TextIO

from markdown_it import MarkdownIt
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown, TableElement
from rich.table import Table
from rich.text import Text

from adapters.chat.markdown import verbatim

# Control characters but tab and line feed; bidirectional overrides; lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")
_LOOKALIKES = str.maketrans(
    {"…": "...", **dict(zip("·›•–—‘’“”─▌×", "->*--''\"\"-|x", strict=True))}
)


class _FoldingTable(TableElement):
    """rich would cut off a word that is wider than its column."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            if isinstance(table, Table):
                for column in table.columns:
                    column.overflow = "fold"
            yield table


class _FoldingMarkdown(Markdown):
    elements = Markdown.elements | {"table_open": _FoldingTable}


def printable(text: str) -> str:
    return _UNSAFE.sub("\ufffd", re.sub("\r\n?", "\n", text))


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style=style)


def markdown(text: str) -> Markdown:
    """Links are spelt out, so the reader sees where each one leads."""
    shown = _FoldingMarkdown("", hyperlinks=False, code_theme="ansi_dark")
    # rich's own parser drops whatever looks like HTML, such as the end of `List<String>`.
    parser = MarkdownIt("js-default", {"html": False}).disable(["image", "reference"])
    parser.inline.ruler.after("text", "verbatim", verbatim)
    shown.parsed = parser.parse(printable(text))
    for token in (child for block in shown.parsed for child in block.children or ()):
        token.content = printable(token.content)  # the parser decodes `%1B` in a link's text
        if token.type == "softbreak":
            token.type = "hardbreak"
    return shown


def tolerant(stream: TextIO) -> TextIO:
    """Make `stream` write a look-alike or a `\\u` code for what its encoding lacks."""
    if isinstance(stream, io.TextIOWrapper):
        codecs.register_error("lookalike", _lookalike)
        stream.reconfigure(errors="lookalike")
    return stream


def say(line: str, stream: TextIO | None = None) -> None:
    print(printable(line), file=tolerant(stream or sys.stdout), flush=True)


def console_on(stream: TextIO) -> Console:
    return Console(file=tolerant(stream), markup=False, emoji=False, highlight=False)


def _lookalike(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    missing = error.object[error.start : error.end].translate(_LOOKALIKES)
    return missing.encode("ascii", "backslashreplace").decode(), error.end
