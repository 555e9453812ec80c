"""What a person, or a platform, makes of rendered markup."""

import html
import re

import pytest

from adapters.chat.content import ChatView
from adapters.chat.markdown import parse
from adapters.chat.render import render
from adapters.discord.markup import DISCORD
from adapters.slack.mrkdwn import SLACK

LIVE = "https://docs.example/refunds"
on_both = pytest.mark.parametrize("dialect", [SLACK, DISCORD], ids=["slack", "discord"])

_CODE = {
    SLACK: re.compile(r"```.*?```|`[^`\n]+`", re.DOTALL),
    DISCORD: re.compile(r"\\.|```.*?```|``.+?``|`[^`\n]+`", re.DOTALL),
}
_PING = {
    SLACK: re.compile(r"<[!@#]|@(?:here|channel|everyone)\b"),
    DISCORD: re.compile(r"@everyone|@here|<@[!&]?\d"),
}


def parts(markdown, dialect, *, limit=2_000, live=(LIVE,)):
    return render(ChatView(parse(markdown, frozenset(live))), dialect, limit=limit)


def shown(markdown, dialect, **options):
    (part,) = parts(markdown, dialect, **options)
    return part


def visible(markup):
    return re.sub("[\u00ad\u200b\u2060]", "", markup)


def outside_code(markup, dialect):
    return _CODE[dialect].sub(" ", markup)


def pings(markup, dialect):
    return _PING[dialect].findall(markup)


def letters(text):
    return [character for character in text if character.isalnum() and character != "ˋ"]


def keeps_letters(expected, rendered, dialect):
    """Whether the letters and digits of `expected` all appear, in order."""
    text = "\n".join(rendered)
    remaining = iter(letters(html.unescape(text) if dialect is SLACK else text))
    return all(letter in remaining for letter in letters(expected))
