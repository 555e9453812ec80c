"""A line of Markdown as the words that its reader sees."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.utils import EnvType

_PARSER = MarkdownIt("commonmark")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_MARKUP = re.compile(r"[*_`\[<&]|\\\n")
_TAG = re.compile(r"</?([A-Za-z][\w-]*)")
# Any other name in angle brackets is a placeholder, such as <your-key>, and is kept.
_ELEMENTS = re.compile(
    r"a|abbr|b|big|center|cite|code|dd|del|details|div|dl|dt|em|font|i|img|ins|kbd|li|mark|ol|p|"
    r"pre|q|s|samp|small|span|strong|sub|summary|sup|table|tbody|td|th|thead|tr|tt|u|ul|var|wbr",
    re.I,
)
_STAND_INS = {"<br": "\n", "<li": "\n", "<p": "\n", "<td": " ", "<th": " ", "<sup": "^"}


def plain(source: str, env: EnvType, *, bare: bool = False) -> str:
    """Unless `bare`, code keeps its backticks and a link to the web keeps its URL."""
    if not _MARKUP.search(_ESCAPE.sub("", source)):
        return _ESCAPE.sub(lambda match: match[1], source).replace("\n", " ")
    tokens: list[Token] = []
    _PARSER.inline.parse(source, _PARSER, env, tokens)
    parts: list[str] = []
    url, opened = "", 0
    for token in tokens:
        if token.type == "link_open":
            url, opened = str(token.attrs["href"]), len(parts)
        elif token.type != "link_close":
            parts.append(_words(token, env, bare=bare))
        elif not bare:
            parts.append(link_suffix("".join(parts[opened:]), url))
    return "".join(parts).strip()


def link_suffix(words: str, url: str) -> str:
    """A relative link means nothing away from its page, so only a full one is shown."""
    target = url.removeprefix("mailto:")
    if not url.startswith(("https://", "http://", "mailto:")) or target in words:
        return ""
    return f" ({target})" if words.strip() else ""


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
        case "html_inline" if tag := _TAG.match(token.content):
            kept = "" if _ELEMENTS.fullmatch(tag[1]) else token.content
            return _STAND_INS.get(tag[0].lower(), kept)
    return "" if token.type == "html_inline" else token.content
