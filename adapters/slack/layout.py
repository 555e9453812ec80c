"""A view as Slack messages: in blocks, or in plain text where blocks are refused."""

from collections.abc import Sequence
from dataclasses import dataclass

from adapters.chat.actions import LABELS, Action
from adapters.chat.render import plain, render
from adapters.chat.views import View
from adapters.slack.api import Payload
from adapters.slack.dialect import SLACK

STOP, RETRY = "stop", "retry"
"""The `action_id` of each button. Its `value` is the run's id, so any worker can serve a click."""

_SECTION_LIMIT = 3000
_SECTIONS_PER_MESSAGE = 2
# An edit's `text` may hold 4,000 bytes once escaped, with or without blocks.
_TEXT_LIMIT = 3500
_STATUS_LIMIT = 490


@dataclass(frozen=True)
class Page:
    """One message."""

    text: str
    """Beside blocks, this is for notifications and screen readers."""
    blocks: Sequence[Payload] = ()

    @property
    def arguments(self) -> Payload:
        # `parse: none` keeps Slack from making links and mentions of its own.
        return {"text": self.text, "blocks": list(self.blocks), "parse": "none"}


def block_pages(view: View, *, run_id: str = "") -> list[Page]:
    """At least one page. The first carries the status and the buttons."""
    parts = render(view, SLACK, limit=_SECTION_LIMIT)
    starts = range(0, len(parts), _SECTIONS_PER_MESSAGE)
    first, *rest = [parts[start : start + _SECTIONS_PER_MESSAGE] for start in starts] or [[]]
    status = _status(view, continued=bool(rest))
    blocks = [*map(_section, first), *_footer(status, view.actions, run_id)]
    later = (Page(group[0], [*map(_section, group)]) for group in rest)
    return [Page(_with_status(first[:1], status), blocks), *later]


def plain_pages(view: View) -> list[Page]:
    parts = plain(view, SLACK, limit=_TEXT_LIMIT)
    status = _status(view, continued=len(parts) > 1)
    return [Page(_with_status(parts[:1], status)), *map(Page, parts[1:])]


def _status(view: View, *, continued: bool) -> str:
    # A draft under way shows its first page only; Stop is offered for just that time.
    more = "more follows" if STOP in view.actions else "continues below"
    return f"{view.status} · {more}" if view.status and continued else view.status


def _with_status(parts: list[str], status: str) -> str:
    escaped = SLACK.escape(status).encode()[:_STATUS_LIMIT].decode(errors="ignore")
    return "\n\n".join(part for part in (*parts, escaped) if part) or "…"


def _section(text: str) -> Payload:
    # `verbatim` stops automatic links and mentions, and `expand` the "Show more" fold.
    content = {"type": "mrkdwn", "text": text, "verbatim": True}
    return {"type": "section", "text": content, "expand": True}


def _footer(status: str, actions: Sequence[Action], run_id: str) -> list[Payload]:
    blocks: list[Payload] = []
    if status:
        blocks.append({"type": "context", "elements": [_plain_text(status)]})
    if actions:
        blocks.append({"type": "actions", "elements": [_button(a, run_id) for a in actions]})
    return blocks


def _button(action: Action, run_id: str) -> Payload:
    label = _plain_text(LABELS[action])
    return {"type": "button", "action_id": action, "value": run_id, "text": label}


def _plain_text(text: str) -> Payload:
    return {"type": "plain_text", "text": text, "emoji": False}
