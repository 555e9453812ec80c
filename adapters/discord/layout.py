"""A view as Discord messages: parts that fit, each with a line of small print under it."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Self

from adapters.chat.content import View
from adapters.chat.dispatch import words_of
from adapters.chat.render import render
from adapters.chat.verbatim import pieces
from adapters.chat.views import notice_view
from adapters.discord import wording
from adapters.discord.dialect import DISCORD
from core.assistant import Refused

_CONTENT_LIMIT = 2000
_STATUS_LIMIT = 200
_SMALL_PRINT = 150
"""Room beside the status for the part's number, a remark and the run's id."""
_PINGS_A_PAGE = 40
_SEQUEL = re.compile(r" (?P<mark>(?P<kind>Answer(?=,)|Review|Call)(, part \d+)? · run \S+)\Z")


@dataclass(frozen=True)
class Page:
    """One message."""

    body: str
    status: str = ""
    remark: str = ""
    mark: str = ""
    """What tells this message from every other of ours. It ends the text."""
    pings: tuple[str, ...] = ()
    """Ids of users, and of roles as "role:ID". They open the text, and nobody else is pinged."""
    edition: str = ""
    """What tells it from a deleted message that had the same mark."""

    @property
    def text(self) -> str:
        small_print = " · ".join(part for part in (self.status, self.remark, self.mark) if part)
        mentions = " ".join(f"<@{ping.replace('role:', '&')}>" for ping in self.pings)
        lines = (mentions, self.body, small_print and f"-# {small_print}")
        return "\n".join(line for line in lines if line)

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
    return _numbered("Review", [Page(part) for part in _parts(view)], run_id)


def is_one_page(view: View) -> bool:
    return len(_parts(view)) <= 1


def call_pages(view: View, run_id: str, staff: Sequence[str]) -> list[Page]:
    """One message, unless the staff are too many to name in one."""
    once = tuple(dict.fromkeys(staff))
    groups = [once[start : start + _PINGS_A_PAGE] for start in range(0, len(once), _PINGS_A_PAGE)]
    beside = Page("", pings=once[:_PINGS_A_PAGE]).text
    both = zip_longest(_parts(view, beside=beside), groups)
    return _numbered("Call", [Page(part or "", pings=group or ()) for part, group in both], run_id)


def bare_call(text: str) -> Page:
    """What remains of a call once the answer that it quoted has been replaced."""
    found = _SEQUEL.search(text)
    assert found
    return Page(wording.CALL_DEALT_WITH, mark=found["mark"])


def texts(view: View) -> list[str]:
    """For a reply that belongs to no run."""
    *earlier, last = _parts(view)
    return [*earlier, Page(last, _status(view)).text]


def reply_texts(reply: Refused | str) -> list[str]:
    return texts(notice_view(words_of(reply)))


def verbatim_texts(*typed: str) -> list[str]:
    """Unescaped, so that "Copy Text" gives it back. Only for the eyes of whoever typed it."""
    return [piece for text in typed for _, piece in pieces(text, _CONTENT_LIMIT)]


def carries(text: str, mark: str) -> bool:
    """Only the end counts: it is ours, whatever a model wrote above it."""
    return text.endswith(f" {mark}") and is_sequel(text) == is_sequel(f" {mark}")


def is_sequel(text: str) -> bool:
    """Whether a message of ours is a review, a call or the rest of an answer."""
    return sequel_kind(text) is not None


def sequel_kind(text: str) -> str | None:
    found = _SEQUEL.search(text)
    return found["kind"] if found else None


def nonce(key: str) -> str:
    """Discord takes 25 characters, and for a few minutes posts only one message for each."""
    return hashlib.sha256(key.encode()).hexdigest()[:25]


def _numbered(kind: str, pages: Sequence[Page], run_id: str) -> list[Page]:
    return [
        replace(page, mark=f"{kind}{f', part {index + 1}' if index else ''} · {_run_mark(run_id)}")
        for index, page in enumerate(pages)
    ]


def _run_mark(run_id: str) -> str:
    return f"run {DISCORD.escape(run_id[:12])}"


def _status(view: View) -> str:
    return DISCORD.escape(" ".join(view.status.split())[:_STATUS_LIMIT])


def _parts(view: View, *, beside: str = "") -> list[str]:
    room = _CONTENT_LIMIT - _SMALL_PRINT - DISCORD.measure(_status(view) + beside)
    return render(view, DISCORD, limit=room) or [""]
