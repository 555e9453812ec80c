"""Discord's Markdown."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from adapters.chat.addresses import JOINER, unlinked
from adapters.chat.content import Style
from adapters.chat.markup import GAP, Dialect

_LOOSE_UNDERSCORE = r"(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])"
_SPECIAL = re.compile(
    rf"[\\*~`|]|{_LOOSE_UNDERSCORE}"
    r"|\[(?!\d{1,4}\])|(?<=\])\("  # a masked link, but not a citation
    r"|<(?=[@#:/+]|\w{1,16}:)"  # a mention, emoji, command, time or link
)
_LINE_START = re.compile(r"^( *)([#>]|-(?=[# ]))", re.MULTILINE)
_PING = re.compile(r"@(?=everyone|here)|(?<=<)@(?=[!&]?\d)")
_NOT_IN_URL = re.compile(r"[\s<>()`\\]")
_SCHEME = re.compile(r"https?://", re.IGNORECASE)
# A backslash can't be relied on inside a link's label, so look-alikes stand in.
_LABEL = str.maketrans("[]\\*`", "()⧵∗ˋ")
_PAIRED = re.compile(r"([|~_])(?=\1)|(<)(?=[#:/]|\w{1,16}:)")


class _DiscordMarkdown:
    markers: Mapping[Style, str] = {"bold": "**", "italic": "*", "strike": "~~"}
    quote = "> "

    def measure(self, markup: str) -> int:
        return len(markup.encode("utf-16-le", errors="surrogatepass")) // 2

    def escape(self, text: str) -> str:
        escaped = _LINE_START.sub(r"\1\\\2", _SPECIAL.sub(r"\\\g<0>", text))
        return _silent(unlinked(escaped))

    def code(self, text: str) -> str:
        if "`" not in text:
            return f"`{_silent(text)}`"
        return "`` " + re.sub("`(?=`)", f"`{GAP}", _silent(text)) + " ``"

    def fence(self, text: str, language: str) -> str:
        body = re.sub("`(?=``)", f"`{GAP}", _silent(text)).removesuffix("\n")
        return f"```{language}\n{body}\n```"

    def link(self, url: str, label: str) -> str:
        # The angle brackets keep Discord from fetching a preview.
        target = "<" + _PING.sub("%40", _NOT_IN_URL.sub(lambda match: quote(match[0]), url)) + ">"
        # Discord won't mask a link behind a label that holds a URL.
        words = _PAIRED.sub(rf"\g<0>{GAP}", _SCHEME.sub("", label).translate(_LABEL))
        return target if label == url or not words.strip() else f"[{_silent(words)}]({target})"

    def needs_gap(self, marker: str, neighbour: str) -> bool:
        return marker == neighbour


def _silent(text: str) -> str:
    """Also for code, since mentions are found in a message's raw text."""
    return _PING.sub(f"@{JOINER}", text)


DISCORD: Dialect = _DiscordMarkdown()
