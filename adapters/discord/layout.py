"""A view as Discord messages: parts that fit, each with a line of small print under it."""

import re
from dataclasses import dataclass, replace
from itertools import zip_longest

from adapters.chat.actions import Action
from adapters.chat.content import ChatView
from adapters.chat.dispatch import message_of
from adapters.chat.render import render
from adapters.chat.transport import Role, Target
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
_MARK = re.compile(
    r" (?P<kind>Answer(?=,)|Review|Call|Reply|Update)(?: (?P<serial>\d+))?(?:, part (?P<part>\d+))?"
    r" · run \S+\Z"
)
_NOTICE = re.compile(r" Notice \w+\Z")
_ROLES: dict[str, Role] = {
    "Answer": "continuation",
    "Review": "review",
    "Call": "call",
    "Reply": "reply",
    "Update": "update",
}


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


def is_one_page(view: ChatView) -> bool:
    return len(_parts(view)) <= 1


def thread_pages(view: ChatView, target: Target) -> list[DiscordPage]:
    """A review, a call or a reply. Staff who are too many to name in one message get several."""
    once = tuple(dict.fromkeys(target.pings))
    groups = [once[start : start + _PINGS_A_PAGE] for start in range(0, len(once), _PINGS_A_PAGE)]
    beside = DiscordPage("", pings=once[:_PINGS_A_PAGE]).text
    kind = target.role.capitalize() + f" {target.serial}" * (target.serial > 1)
    first, *rest = (
        DiscordPage(
            part or "",
            pings=group or (),
            mark=f"{kind}{f', part {number}' * (number > 1)} · {run_mark(target.run.id)}",
        )
        for number, (part, group) in enumerate(zip_longest(_parts(view, beside=beside), groups), 1)
    )
    return [replace(first, status=_status(view), actions=view.actions), *rest]


def bulletin_page(view: ChatView, bulletin_id: str) -> DiscordPage:
    first, *rest = _parts(view)
    remark = wording.MORE_ON_THE_DESK if rest else ""
    return DiscordPage(first, remark=remark, mark=f"Notice {bulletin_id}")


def texts(view: ChatView) -> list[str]:
    """For a reply that belongs to no run."""
    *earlier, last = _parts(view)
    return [*earlier, DiscordPage(last, _status(view)).text]


def reply_texts(reply: Refused | str) -> list[str]:
    return texts(notice_view(message_of(reply)))


def verbatim_texts(*typed: str) -> list[str]:
    """A text unescaped, so that "Copy Text" gives it back. Show it only to its author."""
    return [piece for text in typed for _, piece in pieces(text, _CONTENT_LIMIT)]


def follows_answer(text: str) -> bool:
    """Whether a message of ours is a review, a call or the rest of an answer."""
    return _MARK.search(text) is not None


def is_between_people(text: str) -> bool:
    """Whether a message of ours is a call, a reply of staff's or a notice for them."""
    return read_mark(text)[0] in ("call", "reply") or _NOTICE.search(text) is not None


def read_mark(text: str) -> tuple[Role, int]:
    """The role of a message of ours, and its position among the messages of that role.

    Only the end of the text counts, since that is ours whatever a model wrote above it.
    """
    if not (found := _MARK.search(text)):
        return "answer", 0
    role = _ROLES[found["kind"]]
    return role, int(found["part"] or 1) - (2 if role == "continuation" else 1)


def serial_of(text: str) -> int:
    found = _MARK.search(text)
    return int((found and found["serial"]) or 1)


def run_mark(run_id: str) -> str:
    return f"run {DISCORD.escape(run_id[:12])}"


def _status(view: ChatView) -> str:
    return DISCORD.escape(" ".join(view.status.split())[:_STATUS_LIMIT])


def _parts(view: ChatView, *, beside: str = "") -> list[str]:
    room = _CONTENT_LIMIT - _SMALL_PRINT - DISCORD.measure(_status(view) + beside)
    return render(view, DISCORD, limit=room) or [""]
