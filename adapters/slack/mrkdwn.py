"""Slack's mrkdwn."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from adapters.chat.addresses import JOINER, unlinked
from adapters.chat.content import Style
from adapters.chat.markup import GAP, Dialect

# mrkdwn has no escape for a marker. One counts only at the edge of a word, so a soft hyphen on
# each side disarms it. Within a word, or between spaces, it needs none.
_SOFT_HYPHEN = "\u00ad"
_MARKER = re.compile(r"(?<=[A-Za-z0-9])[*_~]+(?=[A-Za-z0-9])|(?<= )[*_~](?= )|([*_~]+|^>)", re.M)
_BROADCAST = re.compile(r"@(?=(?:here|channel|everyone|group)\b)", re.IGNORECASE)
_FENCE = re.compile(r"`(?=``)")
_NOT_IN_URL = re.compile(r"[\s<>|`]")
_WORD_EDGES = frozenset(".,;:!?()[]\"'")


class _Mrkdwn:
    markers: Mapping[Style, str] = {"bold": "*", "italic": "_", "strike": "~"}
    quote = "&gt; "

    def measure(self, markup: str) -> int:
        return len(markup.encode(errors="surrogatepass"))

    def escape(self, text: str) -> str:
        return _inert(_unmarked(unlinked(text)))

    def code(self, text: str) -> str:
        # Only a fence can hold a backtick.
        return self.fence(text, "").replace("\n", " ") if "`" in text else f"`{_inert(text)}`"

    def fence(self, text: str, language: str) -> str:
        # Slack knows no languages, and would show the name as a line of the code.
        body = _FENCE.sub(f"`{GAP}", _inert(text)).removesuffix("\n")
        return f"```\n{body}\n```"

    def link(self, url: str, label: str) -> str:
        target = _NOT_IN_URL.sub(lambda match: quote(match[0]), url).replace("&", "&amp;")
        return f"<{target}>" if label == url else f"<{target}|{_inert(_unmarked(label))}>"

    def needs_gap(self, marker: str, neighbour: str) -> bool:
        return not neighbour.isspace() and neighbour not in _WORD_EDGES


def _inert(text: str) -> str:
    """The three entities disarm every `<…>`: mentions, channels and links."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _BROADCAST.sub(f"@{JOINER}", text)


def _unmarked(text: str) -> str:
    # A stray backtick would pair with one of ours and turn code inside out: a look-alike stands in.
    return _MARKER.sub(
        lambda match: _SOFT_HYPHEN + match[1] + _SOFT_HYPHEN if match[1] else match[0],
        text.replace("`", "ˋ"),
    )


SLACK: Dialect = _Mrkdwn()
