"""A line of Markdown as the words that its reader sees."""

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.utils import EnvType

from adapters.formats.html import parse
from adapters.formats.html_blocks import flat
from adapters.formats.marks import link_suffix, struck, tidied

_PARSER = MarkdownIt("commonmark")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_MARKUP = re.compile(r"[*_`\[<&]|\\\n")
_ANCHOR = re.compile(r'<a (?:name|id)="[^"]*">|</a>')
_CODE_OR_STRIKE = re.compile(r"(?P<code>`+[^`]*`+)|(?<![~\\])~~(?P<text>[^~`\s][^~`]*)~~")
_TAG = re.compile(r"</?([A-Za-z][\w-]*)")
# Any other name in angle brackets is a placeholder, such as <your-key>, and is kept.
_ELEMENTS = re.compile(
    r"a|abbr|b|big|center|cite|code|dd|del|details|div|dl|dt|em|font|i|img|ins|kbd|li|mark|ol|p|"
    r"pre|q|s|samp|small|span|strong|sub|summary|sup|table|tbody|td|th|thead|tr|tt|u|ul|var|wbr|"
    r"br|strike|svg",
    re.I,
)
_WITH_ATTRIBUTES = re.compile(r"<(?:input|path|use)\s[^<>]*=|</(?:path|use)>")


def plain(source: str, env: EnvType, *, bare: bool = False) -> str:
    """Unless `bare`, code keeps its backticks and a link to the web keeps its URL."""
    if "~~" in source:
        source = _CODE_OR_STRIKE.sub(lambda match: match["code"] or struck(match["text"]), source)
    if not _MARKUP.search(_ESCAPE.sub("", source)):
        return tidied(_ESCAPE.sub(lambda match: match[1], source).replace("\n", " "))
    tokens: list[Token] = []
    _PARSER.inline.parse(source, _PARSER, env, tokens)
    # An anchor shows nothing, and generated pages have too many to parse each one as HTML.
    has_html = any(_is_html(each) and not _ANCHOR.fullmatch(each.content) for each in tokens)
    parts: list[str] = []
    url, opened = "", 0
    for token in tokens:
        if token.type == "link_open":
            url, opened = str(token.attrs["href"]), len(parts)
        if token.type == "link_close":
            words = "" if bare else link_suffix("".join(parts[opened:]), url)
        else:
            words = _words(token, env, bare=bare)
        if _is_html(token):
            parts.append(words if has_html else "")
        else:
            parts.append(escape(words).replace("\n", "<br>") if has_html else words)
    text = "".join(parts)
    return (flat(parse(f"<div>{text}"), "\n") if has_html else tidied(text)).strip()


def _is_html(token: Token) -> bool:
    tag = _TAG.match(token.content)
    is_element = not tag or _ELEMENTS.fullmatch(tag[1]) or _WITH_ATTRIBUTES.match(token.content)
    return token.type == "html_inline" and bool(is_element)


def _words(token: Token, env: EnvType, *, bare: bool) -> str:
    match token.type:
        case "softbreak":
            return " "
        case "hardbreak":
            return "\n"
        case "code_inline":
            return token.content if bare else f"`{token.content}`"
        case "image":
            return "" if bare else plain(token.content, env, bare=True)
    return token.content
