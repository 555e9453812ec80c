"""A model's Markdown as HTML that can run nothing and fetch nothing."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from adapters.chat.markdown import VerbatimParser, bare_url
from adapters.web.views.html import Content, Html, join, tag
from core.links import URL_BODY

_URL_OR_CITATION = re.compile(
    rf"(?P<url>https?://{URL_BODY})|\[(?P<numbers>[0-9]{{1,3}}(?:, ?[0-9]{{1,3}})*)\]",
    re.IGNORECASE,
)


@cache
def _parser() -> MarkdownIt:
    # A reference definition would vanish from the text and turn the citation `[1]` into its link.
    parser = VerbatimParser("js-default", {"html": False}).disable("reference")
    parser.inline.ruler.after("text", "bare_url", bare_url)
    return parser


def render_markdown(text: str, *, urls: frozenset[str], citations: frozenset[int]) -> Html:
    """Only `urls` become links, and `[n]` leads to its source if `citations` holds `n`."""
    parser = _parser()
    blocks = parser.parse(text)
    for block in blocks:
        if block.type == "inline":
            markup = join(_Inline(urls, citations).render(iter(block.children or ())))
            block.children = [Token("html_inline", "", 0, content=markup)]
        else:
            _restyle(block)
    return Html(parser.renderer.render(blocks, parser.options, {}))


def _restyle(block: Token) -> None:
    if block.type.startswith("heading"):
        block.tag = f"h{min(int(block.tag[1]) + 2, 6)}"  # below the page's own h1 and h2
    if style := block.attrs.pop("style", None):  # the CSP forbids a cell's inline `text-align`
        block.attrSet("class", str(style).removeprefix("text-align:"))
    if block.nesting == 1:
        block.attrSet("dir", "auto")
    block.info = ""  # or a fence's language would become a class


class _Inline:
    def __init__(self, urls: frozenset[str], citations: frozenset[int]) -> None:
        self._urls = urls
        self._citations = citations

    def render(self, tokens: Iterator[Token]) -> Iterator[Content]:
        for token in tokens:
            if token.type == "link_open":
                yield self._link(str(token.attrs["href"]), _link_text(tokens))
            elif token.type == "image":
                yield self._link(str(token.attrs["src"]), token.content)
            elif token.nesting:  # emphasis, which may be nested deeper than a stack allows
                yield Html(f"<{token.tag}>" if token.nesting == 1 else f"</{token.tag}>")
            elif token.type == "code_inline":
                yield tag("code", token.content)
            elif token.type in ("softbreak", "hardbreak"):
                yield tag("br")
            else:
                yield join(self._text(token.content))

    def _text(self, text: str) -> Iterator[Content]:
        done = 0
        for match in _URL_OR_CITATION.finditer(text):
            yield text[done : match.start()]
            yield self._link(match["url"]) if match["url"] else self._cite(match["numbers"])
            done = match.end()
        yield text[done:]

    def _link(self, url: str, text: str = "") -> Content:
        if url in self._urls:
            return tag("a", text or url, href=url, rel="noreferrer")
        return (text, " (", tag("code", url), ")") if text and text != url else tag("code", url)

    def _cite(self, numbers: str) -> Content:
        cited = [int(number) for number in numbers.split(",")]
        if not self._citations.issuperset(cited):
            return f"[{numbers}]"
        return [
            tag("a", f"[{n}]", href=f"#source-{n}", class_="citation", aria_label=f"Source {n}")
            for n in cited
        ]


def _link_text(tokens: Iterator[Token]) -> str:
    words, depth = [], 1
    for token in tokens:
        if (depth := depth + token.nesting) == 0:
            break
        words.append(" " if token.type.endswith("break") else token.content)
    return "".join(words)
