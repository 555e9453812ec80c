"""A view as Discord messages: parts that fit, each with a line of small print under it."""

import hashlib
import re
from dataclasses import dataclass, replace
from typing import Self

from adapters.chat.render import render
from adapters.chat.views import View, notice_view
from adapters.discord import wording
from adapters.discord.dialect import DISCORD

_CONTENT_LIMIT = 2000
_STATUS_LIMIT = 200
_SMALL_PRINT = 150
"""Room beside the status for the part's number, a remark and the run's id."""
_SEQUEL = re.compile(r" (Answer, part \d+|Review(, part \d+)?) · run \S+\Z")


@dataclass(frozen=True)
class Page:
    """One message."""

    body: str
    status: str = ""
    remark: str = ""
    mark: str = ""
    """What tells this message from every other of ours. It ends the text."""

    @property
    def text(self) -> str:
        small_print = " · ".join(part for part in (self.status, self.remark, self.mark) if part)
        return "\n".join(part for part in (self.body, small_print and f"-# {small_print}") if part)

    def remarking(self, remark: str) -> Self:
        return replace(self, remark=remark)

    def blocked(self) -> Self:
        return replace(self, body=wording.BLOCKED)


def answer_pages(view: View, run_id: str) -> list[Page]:
    """The answer's own message, and those that continue it."""
    first, *rest = _parts(view)
    return [
        Page(first, _status(view), mark=_run_mark(run_id)),
        *(
            Page(part, mark=f"Answer, part {number} · {_run_mark(run_id)}")
            for number, part in enumerate(rest, start=2)
        ),
    ]


def review_pages(view: View, run_id: str) -> list[Page]:
    return [
        Page(part, mark=f"Review{f', part {index + 1}' if index else ''} · {_run_mark(run_id)}")
        for index, part in enumerate(_parts(view))
    ]


def texts(view: View) -> list[str]:
    """For a reply that belongs to no run."""
    *earlier, last = _parts(view)
    return [*earlier, Page(last, _status(view)).text]


def notice_texts(markdown: str) -> list[str]:
    return texts(notice_view(markdown))


def carries(text: str, mark: str) -> bool:
    """Only the end counts: it is ours, whatever a model wrote above it."""
    return text.endswith(f" {mark}") and is_sequel(text) == is_sequel(f" {mark}")


def is_sequel(text: str) -> bool:
    """Whether a message of ours is a review or the rest of an answer."""
    return bool(_SEQUEL.search(text))


def nonce(key: str) -> str:
    """Discord takes 25 characters, and for a few minutes posts only one message for each."""
    return hashlib.sha256(key.encode()).hexdigest()[:25]


def _run_mark(run_id: str) -> str:
    return f"run {DISCORD.escape(run_id[:12])}"


def _status(view: View) -> str:
    return DISCORD.escape(" ".join(view.status.split())[:_STATUS_LIMIT])


def _parts(view: View) -> list[str]:
    room = _CONTENT_LIMIT - _SMALL_PRINT - DISCORD.measure(_status(view))
    return render(view, DISCORD, limit=room) or [""]
