"""A view as Slack messages: in blocks, or in plain text where blocks are refused."""

import hashlib
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from adapters.chat.actions import FOR_STAFF, LABELS, Action
from adapters.chat.content import ChatView
from adapters.chat.render import plain, render
from adapters.slack.api import Payload
from adapters.slack.errors import BAD_FORMAT, SlackError
from adapters.slack.mrkdwn import SLACK

T = TypeVar("T")

SECTION_LIMIT = 3000
_SECTIONS_PER_MESSAGE = 2
# An edit's `text` may hold 4,000 bytes once escaped, with or without blocks.
_TEXT_LIMIT = 3500
_STATUS_LIMIT = 490
_USER_OR_GROUP = re.compile(r"(?:[UW]|role:S)[A-Z0-9]+")


@dataclass(frozen=True)
class SlackPage:
    """One message."""

    text: str
    """Beside blocks, this is for notifications and screen readers."""
    blocks: Sequence[Payload] = ()

    @property
    def arguments(self) -> Payload:
        # `parse: none` keeps Slack from making links and mentions of its own.
        return {"text": self.text, "blocks": list(self.blocks), "parse": "none"}

    @property
    def as_post(self) -> Payload:
        return self.arguments | {"unfurl_links": False, "unfurl_media": False}

    @property
    def digest(self) -> str:
        # Posted messages carry it, so the format is fixed.
        content = f"Page(text={self.text!a}, blocks={self.blocks!a})"
        return hashlib.sha256(content.encode()).hexdigest()[:16]


async def write_view(
    view: ChatView, write: Callable[[list[SlackPage], bool], Awaitable[T]], *, run_id: str = ""
) -> T:
    """Write in blocks, or else in plain text. `write` is told whether it is the second try."""
    try:
        return await write(block_pages(view, run_id=run_id), False)
    except SlackError as error:
        if error.code not in BAD_FORMAT:
            raise
    return await write(_plain_pages(view), True)


def with_pings(page: SlackPage, users: Sequence[str]) -> SlackPage:
    mentions = (f"<@{user}>" for user in users if _USER_OR_GROUP.fullmatch(user))
    if not (pings := " ".join(mentions).replace("@role:", "!subteam^")):
        return page
    return SlackPage(f"{pings}\n{page.text}", page.blocks and [_section(pings), *page.blocks])


def shown_run(message: Payload) -> str | None:
    """The run whose buttons a message of ours has."""
    rows = (block for block in message.get("blocks", ()) if block["type"] == "actions")
    return next((row["elements"][0]["value"] for row in rows), None)


def block_pages(view: ChatView, *, run_id: str = "") -> list[SlackPage]:
    """At least one page. The first carries the status and the buttons."""
    parts = render(view, SLACK, limit=SECTION_LIMIT)
    starts = range(0, len(parts), _SECTIONS_PER_MESSAGE)
    first, *rest = [parts[start : start + _SECTIONS_PER_MESSAGE] for start in starts] or [[]]
    status = _status(view, continued=bool(rest))
    blocks = [*map(_section, first)]
    if status:
        blocks.append({"type": "context", "elements": [plain_text(status)]})
    for for_staff in (False, True):
        if row := [_button(a, run_id) for a in view.actions if (a in FOR_STAFF) == for_staff]:
            blocks.append({"type": "actions", "elements": row})
    later = (SlackPage(group[0], [*map(_section, group)]) for group in rest)
    return [SlackPage(_with_status(first[:1], status), blocks), *later]


def is_one_section(view: ChatView) -> bool:
    """Whether the view fits one message, in blocks and as plain text alike."""
    return len(render(view, SLACK, limit=SECTION_LIMIT)) <= 1


def _plain_pages(view: ChatView) -> list[SlackPage]:
    parts = plain(view, SLACK, limit=_TEXT_LIMIT)
    status = _status(view, continued=len(parts) > 1)
    return [SlackPage(_with_status(parts[:1], status)), *map(SlackPage, parts[1:])]


def _status(view: ChatView, *, continued: bool) -> str:
    # A draft under way shows its first page only; Stop is offered for just that time.
    more = "more follows" if "stop" in view.actions else "continues below"
    return f"{view.status} · {more}" if view.status and continued else view.status


def _with_status(parts: list[str], status: str) -> str:
    escaped = SLACK.escape(status).encode()[:_STATUS_LIMIT].decode(errors="ignore")
    return "\n\n".join(part for part in (*parts, escaped) if part) or "…"


def _section(text: str) -> Payload:
    # `verbatim` stops automatic links and mentions, and `expand` the "Show more" fold.
    content = {"type": "mrkdwn", "text": text, "verbatim": True}
    return {"type": "section", "text": content, "expand": True}


def _button(action: Action, run_id: str) -> Payload:
    """A button that holds the run's id, so that any worker can serve a click."""
    label = plain_text(LABELS[action])
    button: Payload = {"type": "button", "action_id": action, "value": run_id, "text": label}
    if action in ("up", "down"):
        # Slack stores an emoji by its name, and would show that name.
        label["emoji"] = True
    if action == "remove":
        button["confirm"] = {
            "title": plain_text("Remove this answer?"),
            "text": plain_text(
                "Its text and review go for everyone, and an answer saved from it is retired."
            ),
            "confirm": label,
            "deny": plain_text("Keep"),
            "style": "danger",
        }
    return button


def plain_text(text: str) -> Payload:
    return {"type": "plain_text", "text": text, "emoji": False}
