"""Markdown as blocks of content."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from functools import cache
from itertools import takewhile

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from adapters.chat.content import Block, ChatLine, CodeBlock, Span, Style
from adapters.chat.inline import inline_lines, sendable, settled
from adapters.chat.tables import Cell, table_blocks
from core.text.links import URL_BODY

_MAX_NESTING = 20
_SYNTAX = re.compile(r"[\[*_`~<&|\n]")
_MAX_SYNTAX = 5_000
"""Far more than a long answer holds. A text beyond it is a runaway, and too slow to parse."""
_LATEX = (
    r"\\\((?:(?!\\\().)+?\\\)",
    r"\\\[(?=[^][]*(?:[=+^{]|\\[a-z]))(?:(?!\\\[).)+?\\\]",  # `\[1\]` is only an escaped `[1]`.
    r"\\begin\{(?P<name>[a-z]+\*?)\}.{0,2000}?\\end\{(?P=name)\}",
    r"\$\$[^$]+\$\$",
    r"\$(?=[^$\n]*[\\^{])[^\s$`][^$`\n]*(?<![\s\\])\$(?![\w{])",  # Not `$5-$9` or `${A}/$B`.
)
_NETWORK_PATH = r"(?<!\S)\\\\[\w.-]+\\[\w$][\w$.\\-]*"
_VERBATIM = re.compile("|".join((f"://{URL_BODY}", *_LATEX, _NETWORK_PATH)), re.DOTALL)
_LANGUAGE = re.compile(r"[A-Za-z0-9+#-]{1,20}(?=\s|$)")
_ROW_SYNTAX = re.compile(r"[\s|\\>]")


def parse(markdown: str, live: Set[str]) -> tuple[Block, ...]:
    """Only the URLs in `live` become links."""
    text = sendable(markdown)
    if len(_SYNTAX.findall(text)) > _MAX_SYNTAX:
        return _as_written(text, live)
    tokens = _parser().parse(text)
    # The parser drops whatever is nested deeper than its limit.
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):
        return _as_written(text, live)
    return tuple(_Reader(text, live).blocks(iter(tokens)))


def _as_written(text: str, live: Set[str]) -> tuple[Block, ...]:
    return tuple(
        ChatLine(settled([Span(line)], live), spaced=not index)
        for paragraph in text.split("\n\n")
        for index, line in enumerate(paragraph.split("\n"))
    )


class VerbatimParser(MarkdownIt):
    """Leaves each URL as it was written: `core.text.links` decides what becomes of it."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


@cache
def _parser() -> MarkdownIt:
    parser = VerbatimParser("commonmark", {"html": False, "maxNesting": _MAX_NESTING})
    # A definition such as `[1]: http://…` would vanish, and turn a citation into its link.
    parser.enable(["table", "strikethrough"]).disable("reference")
    parser.inline.ruler.after("text", "verbatim", verbatim)
    return parser


def verbatim(state: StateInline, silent: bool) -> bool:
    """Takes a URL, a formula or a network path whole, since its `_` and `\\` are no markup."""
    match = _VERBATIM.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        state.pending += match[0]
    state.pos = match.end()
    return True


class _Reader:
    """Flattens nested lists and quotes into lines."""

    def __init__(self, text: str, live: Set[str]) -> None:
        self._source = text.split("\n")
        self._live = live
        self._quotes = 0
        self._numbers: list[int | None] = []
        self._bullets = ""
        self._spaced = False

    def blocks(self, tokens: Iterator[Token]) -> Iterator[Block]:
        for token in tokens:
            self._follow(token)
            for block in self._leaves(token, tokens):
                if isinstance(block, CodeBlock) and self._bullets:
                    yield self._placed(ChatLine(()))
                yield self._placed(block)

    def _follow(self, token: Token) -> None:
        if token.level == 0 or (token.type == "paragraph_open" and not token.hidden):
            self._spaced = True
        match token.type:
            case "blockquote_open" | "blockquote_close":
                self._quotes += token.nesting
            case "bullet_list_open":
                self._numbers.append(None)
            case "ordered_list_open":
                self._numbers.append(int(token.attrs.get("start", 1)))
            case "bullet_list_close" | "ordered_list_close":
                self._numbers.pop()
            case "list_item_open":
                number = self._numbers[-1]
                self._bullets += "• " if number is None else f"{number}. "
                self._numbers[-1] = None if number is None else number + 1

    def _leaves(self, token: Token, rest: Iterator[Token]) -> Sequence[Block]:
        match token.type:
            case "inline":
                return self._lines(token)
            case "heading_open":
                return self._lines(next(rest), "bold")
            case "fence" | "code_block":
                return _code(token)
            case "table_open":
                return self._table(token, takewhile(lambda t: t.type != "table_close", rest))
            case "hr":
                return [ChatLine((Span("———"),))]
            case "list_item_close" if self._bullets:
                return [ChatLine(())]
        return []

    def _lines(self, token: Token, *styles: Style) -> list[ChatLine]:
        return list(map(ChatLine, inline_lines(token.children or (), self._live, styles=styles)))

    def _table(self, table: Token, tokens: Iterator[Token]) -> Sequence[Block]:
        rows: list[list[Token]] = []
        for token in tokens:
            if token.type == "tr_open":
                rows.append([])
            elif token.type == "inline":
                rows[-1].append(token)
        start, end = table.map or (0, 0)
        written = self._source[start:end]
        # The parser drops the cells that a row has too many.
        for row, line in zip(rows[1:], written[2:], strict=False):
            kept = "".join(cell.content for cell in row)
            if _ROW_SYNTAX.sub("", kept) != _ROW_SYNTAX.sub("", line):
                return [CodeBlock("\n".join(written))]
        return table_blocks([[self._cell(cell) for cell in row] for row in rows])

    def _cell(self, token: Token) -> Cell:
        return tuple(span for line in self._lines(token) for span in line.spans)

    def _placed(self, block: Block) -> Block:
        spaced, self._spaced = self._spaced, False
        if isinstance(block, CodeBlock):
            return replace(block, spaced=spaced)
        bullets, self._bullets = self._bullets, ""
        indent = "   " * (len(self._numbers) - bullets.count(" "))
        return ChatLine(block.spans, indent + bullets + block.lead, self._quotes > 0, spaced)


def _code(token: Token) -> list[Block]:
    info = token.info.strip()
    language = match[0] if (match := _LANGUAGE.match(info)) else ""
    # Models also put a file name or the first line of the code there, so only a lone word above
    # some code is taken for a language's name and hidden.
    caption = "" if info == language and token.content.strip() else info
    blocks: list[Block] = [ChatLine((Span(caption, code=True),))] if caption else []
    if token.content.strip():
        blocks.append(CodeBlock(token.content.removesuffix("\n"), language))
    return blocks
