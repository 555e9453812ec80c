"""A view as Discord messages: parts that fit, each with a line of small print under it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from adapters.chat.actions import Action
from adapters.chat.content import ChatView
from adapters.chat.dispatch import words_of
from adapters.chat.render import render
from adapters.chat.transport import Role
from adapters.chat.verbatim import pieces
from adapters.chat.views import notice_view
from adapters.discord import wording
from adapters.discord.markup import DISCORD
from core.assistant import Refused

_CONTENT_LIMIT = 2000
_STATUS_LIMIT = 200
_SMALL_PRINT = 150
"""Room beside the status for the part's number, a remark and the run's id."""
_PINGS_A_PAGE = 40
_MARK = re.compile(r" ((Answer(?=,)|Review|Call)(?:, part (\d+))? · run \S+)\Z")
_ROLES: dict[str, Role] = {"Answer": "continuation", "Review": "review", "Call": "call"}


@dataclass(frozen=True)
class DiscordPage:
    """One message."""

    body: str
    status: str = ""
    remark: str = ""
    mark: str = ""
    """What tells this message from every other of ours. It ends the text."""
    pings: tuple[str, ...] = ()
    """Ids of users, and of roles as "role:ID". They open the text, and nobody else is pinged."""
    actions: tuple[Action, ...] = ()

    @property
    def text(self) -> str:
        small_print = " · ".join(part for part in (self.status, self.remark, self.mark) if part)
        mentions = " ".join(f"<@{ping.replace('role:', '&')}>" for ping in self.pings)
        lines = (mentions, self.body, small_print and f"-# {small_print}")
        return "\n".join(line for line in lines if line)

    @property
    def digest(self) -> str:
        return self.text


def answer_pages(view: ChatView, run_id: str) -> list[DiscordPage]:
    """The answer's own message, and those that continue it."""
    first, *rest = _parts(view)
    return [
        DiscordPage(first, _status(view), mark=run_mark(run_id), actions=view.actions),
        *(
            DiscordPage(part, mark=f"Answer, part {number} · {run_mark(run_id)}")
            for number, part in enumerate(rest, start=2)
        ),
    ]


def review_pages(view: ChatView, run_id: str) -> list[DiscordPage]:
    return _numbered("Review", [DiscordPage(part) for part in _parts(view)], run_id)


def is_one_page(view: ChatView) -> bool:
    return len(_parts(view)) <= 1


def call_pages(view: ChatView, run_id: str, staff: Sequence[str]) -> list[DiscordPage]:
    """One message, unless the staff are too many to name in one."""
    once = tuple(dict.fromkeys(staff))
    groups = [once[start : start + _PINGS_A_PAGE] for start in range(0, len(once), _PINGS_A_PAGE)]
    beside = DiscordPage("", pings=once[:_PINGS_A_PAGE]).text
    both = zip_longest(_parts(view, beside=beside), groups)
    return _numbered(
        "Call", [DiscordPage(part or "", pings=group or ()) for part, group in both], run_id
    )


def bare_call(text: str) -> DiscordPage:
    """What remains of a call once the answer that it quoted has been replaced."""
    found = _MARK.search(text)
    assert found
    return DiscordPage(wording.CALL_DEALT_WITH, mark=found[1])


def texts(view: ChatView) -> list[str]:
    """For a reply that belongs to no run."""
    *earlier, last = _parts(view)
    return [*earlier, DiscordPage(last, _status(view)).text]


def reply_texts(reply: Refused | str) -> list[str]:
    return texts(notice_view(words_of(reply)))


def verbatim_texts(*typed: str) -> list[str]:
    """A text unescaped, so that "Copy Text" gives it back. Show it only to its author."""
    return [piece for text in typed for _, piece in pieces(text, _CONTENT_LIMIT)]


def follows_answer(text: str) -> bool:
    """Whether a message of ours is a review, a call or the rest of an answer."""
    return _MARK.search(text) is not None


def read_mark(text: str) -> tuple[Role, int]:
    """The role of a message of ours, and its position among the messages of that role.

    Only the end of the text counts, since that is ours whatever a model wrote above it.
    """
    if not (found := _MARK.search(text)):
        return "answer", 0
    role = _ROLES[found[2]]
    return role, int(found[3] or 1) - (2 if role == "continuation" else 1)


def _numbered(kind: str, pages: Sequence[DiscordPage], run_id: str) -> list[DiscordPage]:
    return [
        replace(page, mark=f"{kind}{f', part {index + 1}' if index else ''} · {run_mark(run_id)}")
        for index, page in enumerate(pages)
    ]


def run_mark(run_id: str) -> str:
    return f"run {DISCORD.escape(run_id[:12])}"


def _status(view: ChatView) -> str:
    return DISCORD.escape(" ".join(view.status.split())[:_STATUS_LIMIT])


def _parts(view: ChatView, *, beside: str = "") -> list[str]:
    room = _CONTENT_LIMIT - _SMALL_PRINT - DISCORD.measure(_status(view) + beside)
    return render(view, DISCORD, limit=room) or [""]
