"""A model's Markdown as HTML that can run nothing and fetch nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import htpy as h
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from adapters.chat.markdown import VerbatimParser, verbatim
from adapters.web.views.html import render
from adapters.web.views.sentences import ReceiptSentence, Rendered, SentenceMarker
from core.text.citations import citations as find_citations
from core.text.links import WEB_URL


@cache
def _parser() -> MarkdownIt:
    # A reference definition would vanish from the text and turn the citation `[1]` into its link.
    parser = VerbatimParser("js-default", {"html": False}).disable("reference")
    parser.inline.ruler.after("text", "verbatim", verbatim)
    return parser


def render_markdown(
    text: str,
    *,
    urls: frozenset[str],
    citations: frozenset[int],
    claims: Sequence[ReceiptSentence] = (),
) -> Markup:
    """Only `urls` become links, and `[n]` leads to its source if `citations` holds `n`."""
    parser = _parser()
    marker, inline = SentenceMarker(text, claims), _InlineRenderer(urls, citations)
    blocks = parser.parse(text)
    for block in blocks:
        if block.map:
            bullet = block.info + block.markup if block.type == "list_item_open" else ""
            marker.skip_to(block.map[0] + (block.type == "fence"), bullet)
        if block.type == "inline":
            markup = marker.mark(inline.render(iter(block.children or ())))
            # As `str`: markdown-it joins with `+`, by which `Markup` would escape its tags.
            block.children = [Token("html_inline", "", 0, content=str(markup))]
        elif block.type in ("fence", "code_block"):
            code = h.pre[h.code[marker.mark([Rendered(block.content)])]]
            block.type, block.content = "html_block", f"{code}\n"
        else:
            _restyle(block)
    return Markup(parser.renderer.render(blocks, parser.options, {}))


def _restyle(block: Token) -> None:
    if block.type.startswith("heading"):
        block.tag = f"h{min(int(block.tag[1]) + 2, 6)}"  # below the page's own h1 and h2
    if style := block.attrs.pop("style", None):  # the CSP forbids a cell's inline `text-align`
        block.attrSet("class", str(style).removeprefix("text-align:"))
    if block.nesting == 1:
        block.attrSet("dir", "auto")


@dataclass(frozen=True)
class _InlineRenderer:
    urls: frozenset[str]
    citations: frozenset[int]

    def render(self, tokens: Iterator[Token]) -> Iterator[Rendered]:
        for token in tokens:
            if token.type == "link_open":
                yield self._written_link(token, str(token.attrs["href"]), _link_text(tokens))
            elif token.type == "image":
                yield self._written_link(token, str(token.attrs["src"]), token.content)
            elif token.nesting:  # emphasis, which may be nested deeper than a stack allows
                edge = Markup(f"<{token.tag}>" if token.nesting == 1 else f"</{token.tag}>")
                yield Rendered(edge, token.markup, token.nesting)
            elif token.type == "code_inline":
                written = token.markup + token.content + token.markup
                yield Rendered(render(h.code[token.content]), written)
            elif token.type in ("softbreak", "hardbreak"):
                yield Rendered(render(h.br), "\n")
            else:
                yield from self._text(token.content)

    def _text(self, text: str) -> Iterator[Rendered]:
        done = 0
        for url in WEB_URL.finditer(text):
            yield from self._with_citations(text[done : url.start()])
            yield Rendered(render(self._link(url[0])), url[0])
            done = url.end()
        yield from self._with_citations(text[done:])

    def _with_citations(self, text: str) -> Iterator[Rendered]:
        done = 0
        for start, end, numbers in find_citations(text):
            if self.citations.issuperset(numbers):
                yield Rendered(text[done:start])
                yield Rendered(render(map(_citation, numbers)), text[start:end])
                done = end
        yield Rendered(text[done:])

    def _written_link(self, token: Token, url: str, text: str) -> Rendered:
        title = token.attrs.get("title", "")
        written = f"<{text}>" if token.markup == "autolink" else f"[{text}]({url}{title})"
        return Rendered(render(self._link(url, text)), written)

    def _link(self, url: str, text: str = "") -> h.Node:
        if url in self.urls:
            return h.a(href=url, rel="noreferrer")[text or url]
        return (text, " (", h.code[url], ")") if text and text != url else h.code[url]


def _citation(number: int) -> h.Element:
    return h.a(".citation", href=f"#source-{number}", aria_label=f"Source {number}")[f"[{number}]"]


def _link_text(tokens: Iterator[Token]) -> str:
    words, depth = [], 1
    for token in tokens:
        if (depth := depth + token.nesting) == 0:
            break
        words.append(" " if token.type.endswith("break") else token.content)
    return "".join(words)
