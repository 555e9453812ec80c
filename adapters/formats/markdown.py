"""Markdown, with front matter, tables and embedded HTML."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from textwrap import dedent

import yaml
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.token import Token
from markdown_it.utils import EnvType

from adapters.formats import html
from adapters.formats.content import Content
from adapters.formats.decoding import decode
from adapters.formats.jsx import has_jsx, without_jsx
from adapters.formats.markdown_inline import plain
from core.knowledge.passages import Block, Code, Heading, Prose, Row

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)[ \t]*\n(.*?\n)??(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
_ANCHOR = re.compile(r"""<(?:a|span)\s[^<>]*?\b(?:name|id)=["']?([^"'\s<>]+)""")
_HEADING_ID = re.compile(r"\\?\{:? ?#([^\s{}\\]+)[^{}]*\}$")
_ADMONITION = re.compile(r"(?m)^:{3,} ?(\w*) ?")
_FENCE_OR_FOLD = re.compile(
    r"(?m)^(?P<fence>`{3,}+(?!.*`)|~{3,}+)(?s:.*?)(?:^ {0,3}(?P=fence)|\Z)"
    r'|^(?:!!!|\?\?\?\+?|===) (?P<kind>\w+)? ?(?:"(?P<title>.*)")?\n(?P<body>(?:(?:    .*)?\n)+)'
)
_STRIKE_TAG = re.compile(r"<(/?)(?:del|s|strike)(?:\s[^<>]*)?>", re.I)
_MAX_NESTING = 100
_ONLY_ANCHOR = re.compile(r"<a\s[^<>]*>\s*(?:</a>)?\s*")


def read(data: bytes, *, is_mdx: bool = False) -> Iterator[Content]:
    decoded = decode(data)
    title, body = split_front_matter(decoded.text)
    yield Content(blocks_of(body, is_mdx=is_mdx), title=title, warnings=decoded.warnings)


def split_front_matter(text: str) -> tuple[str, str]:
    """The title that YAML or TOML front matter gives, and the text after it."""
    match = _FRONT_MATTER.match(text)
    if not match:
        return "", text
    source = match[2] or ""
    try:
        fields = tomllib.loads(source) if match[1] == "+++" else yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, tomllib.TOMLDecodeError):
        # Such as `title: Refunds: a guide`, which people write and YAML forbids.
        fields = dict(re.findall(r"(?m)^(title|description) *[:=] *(.+)$", source)) or source
    if not isinstance(fields, dict | None):
        return "", text  # Prose between two rules.
    title, description = ((fields or {}).get(key) for key in ("title", "description"))
    body = text[match.end() :]
    if isinstance(description, str) and isinstance(title, str):
        body = f"{description}\n\n{body}"
    return title if isinstance(title, str) else "", body


def blocks_of(text: str, *, is_mdx: bool = False) -> list[Block]:
    env: EnvType = {}
    if is_mdx := is_mdx or has_jsx(text):
        text = without_jsx(text)
    text = _FENCE_OR_FOLD.sub(_unfold, text.removesuffix("\n") + "\n")
    return list(_MarkdownWalk(_parser(is_mdx).parse(text, env), env).blocks())


def _unfold(match: re.Match[str]) -> str:
    """MkDocs indents the prose of its notes and tabs, which CommonMark would take for code."""
    if match["fence"]:
        return match[0]
    return f"{match['title'] or match['kind'] or ''}\n\n{dedent(match['body'])}\n"


@cache
def _parser(is_mdx: bool) -> MarkdownIt:
    """Parses blocks only. Inline parsing costs the most, and most lines don't need it."""
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).enable("table")
    parser.core.ruler.disable(["inline", "text_join"])
    parser.block.ruler.before("blockquote", "too_deep", _too_deep)
    parser.block.ruler.before("reference", "footnote", _footnote)
    # MDX has no indented code, since a component's children are indented.
    return parser.disable("code") if is_mdx else parser


def _footnote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """CommonMark would take `[^1]: Yearly.` for a link's address, and show nothing."""
    is_footnote = state.src.startswith("[^", state.bMarks[start] + state.tShift[start])
    return is_footnote and paragraph(state, start, end, silent)


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Reads what is nested very deep as a paragraph. At its limit the parser drops the rest."""
    return state.level > _MAX_NESTING - 10 and paragraph(state, start, end, silent)


class _MarkdownWalk:
    def __init__(self, tokens: list[Token], env: EnvType) -> None:
        self._tokens = _with_strikes_carried(tokens)
        self._env = env
        self._slugs: Counter[str] = Counter()
        self._anchor = ""
        self._marker = ""

    def blocks(self) -> Iterator[Block]:
        for token in self._tokens:
            if token.type in ("inline", "html_block") and _ONLY_ANCHOR.fullmatch(token.content):
                self._anchor = _anchor_in(token.content)
            elif token.type == "inline":
                source = _ADMONITION.sub(r"\1 ", token.content)
                yield Prose(self._marker + plain(source, self._env))
                self._marker = self._anchor = ""
            elif token.type == "list_item_open":
                self._marker = f"{token.info}. " if token.info else "- "
            elif token.type == "heading_open":
                yield self._heading(int(token.tag[1]), next(self._tokens).content)
                self._marker = self._anchor = ""
            elif token.type in ("fence", "code_block"):
                yield Code(token.content, re.split(r"[^\w+#-]", token.info.strip())[0][:20])
            elif token.type == "table_open":
                yield from self._table()
            elif token.type == "html_block":
                yield from html.blocks_of(token.content)

    def _heading(self, level: int, source: str) -> Heading:
        explicit = _HEADING_ID.search(source)
        words = plain(
            source[: explicit.start()].rstrip() if explicit else source, self._env, bare=True
        )
        fragment = explicit[1] if explicit else _anchor_in(source) or self._anchor
        return Heading(level, words, fragment or self._slug(words))

    def _slug(self, words: str) -> str:
        """GitHub's rule, which most site generators share."""
        slug = re.sub(r"[^\w\- \u0300-\u036f\u0900-\u0963\u0966-\u0e4e]", "", words.lower())
        slug = slug.replace(" ", "-")
        earlier = self._slugs[slug]
        self._slugs[slug] += 1
        return f"{slug}-{earlier}" if earlier else slug

    def _table(self) -> Iterator[Row]:
        rows: list[list[str]] = []
        for token in takewhile(lambda token: token.type != "table_close", self._tokens):
            if token.type == "tr_open":
                rows.append([])
            elif token.type == "inline":
                rows[-1].append(plain(token.content, self._env))
        columns = tuple(rows[0])
        if len(rows) == 1:
            yield Row((), columns)
        yield from (Row(columns, tuple(cells)) for cells in rows[1:])


def _with_strikes_carried(tokens: list[Token]) -> Iterator[Token]:
    """A `<del>` on a line of its own strikes every block up to its end tag."""
    is_open = False
    for token in tokens:
        if token.type in ("inline", "html_block"):
            tags = _STRIKE_TAG.findall(token.content)
            token.content = "<del>" * is_open + token.content
            if tags and (is_open or token.type == "html_block"):
                is_open = not tags[-1]
        yield token


def _anchor_in(source: str) -> str:
    match = _ANCHOR.search(source)
    return match[1] if match else ""
