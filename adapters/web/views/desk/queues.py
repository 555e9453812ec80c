"""What waits for the team: gaps in the documents, and calls for a person."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import htpy as h

from adapters.web.desk.queries import ListQuery, Paged
from adapters.web.views.desk import parts
from adapters.web.views.desk.frame import View, heading
from adapters.web.views.desk.runs import outcome_badge, place, question_link
from core.desk.overview import Gap, WaitingCall

QUEUE_LIMIT = 500

_Item = TypeVar("_Item")


def gaps_view(gaps: Sequence[Gap], query: ListQuery, *, now: float) -> View:
    lede = "Questions that were declined, unresolved or voted down, the most asked first."
    advice = (
        "When the documents fall short, the question lands here beside others that mean the "
        "same, so that you write the answer once."
    )
    listed = _queue(Paged(gaps, query), partial(_gap, now=now), "/desk/gaps")
    return View("Gaps", (heading("Gaps", lede), listed or parts.empty("No open gaps", advice)))


def calls_view(calls: Sequence[WaitingCall], query: ListQuery, *, now: float) -> View:
    lede = "People who asked for a person and still wait, the longest first."
    advice = (
        "“Ask a person” is offered in each channel that has ",
        (h.code["staff"], " in ", h.code["redraft.toml"]),
        ". A call stays here until it is answered, or marked as handled.",
    )
    listed = _queue(Paged(calls, query), partial(_call, now=now), "/desk/calls")
    return View(
        "Calls", (heading("Calls", lede), listed or parts.empty("Nobody is waiting", advice))
    )


def wordings(gap: Gap) -> h.Element:
    listed = (h.li(dir="auto")[parts.excerpt(each)] for each in gap.wordings)
    return h.ul(".wordings", aria_label="Also asked as")[listed]


def _gap(gap: Gap, now: float) -> h.Element:
    count = h.strong[f"{gap.count:,}"], " ", "time" if gap.count == 1 else "times"
    facts = parts.facts(("Last asked ", parts.moment(gap.last_asked_at, now)), *gap.channels)
    return parts.row(
        h.span(".count")[count],
        (
            parts.title(parts.excerpt(gap.question)),
            wordings(gap) if gap.wordings else None,
            facts,
        ),
        parts.link_button("Write the answer", f"/desk/gaps/{gap.id}", about=gap.question),
        parts.action("Close", f"/desk/gaps/{gap.id}/close", about=gap.question),
    )


def _call(call: WaitingCall, now: float) -> h.Element:
    line = call.line
    pinged = None if call.notified else parts.badge("Staff not pinged yet", "bad")
    facts = parts.facts(("Called ", parts.moment(call.called_at, now)), place(line), pinged)
    return parts.row(
        outcome_badge(line),
        (question_link(line), facts),
        parts.action("Mark as handled", f"/desk/calls/{line.id}/close", about=line.question),
    )


def _queue(paged: Paged[_Item], row: Callable[[_Item], h.Element], path: str) -> h.Node:
    if not paged.total:
        return None
    cut_short = h.p(".meta")[f"Only the first {QUEUE_LIMIT} are listed."]
    return (
        parts.rows(map(row, paged.items)),
        parts.pager(paged, path),
        cut_short if paged.total == QUEUE_LIMIT else None,
    )
