"""The list of approved answers."""

from collections.abc import Mapping, Sequence

import htpy as h

from adapters.web.desk.queries import ApprovedQuery, Paged
from adapters.web.views.desk import parts
from adapters.web.views.desk.frame import View, heading
from adapters.web.views.html import optional
from core.desk.approved import Approved, channel_of

_PATH = "/desk/approved"
_TITLE = "Approved answers"
_TONES = {"suspended": "warn", "active": "good", "retired": "calm"}


def approved_view(
    answers: Sequence[Approved], query: ApprovedQuery, names: Mapping[str, str], *, now: float
) -> View:
    lede = "What your team stands behind. Redraft puts these before any document."
    write = parts.link_button("Write an answer", f"{_PATH}/new", primary=True)
    if not answers:
        advice = "Staff approve or correct an answer in chat. You can also write one here."
        nothing = parts.empty("No approved answers yet", advice, write)
        return View(_TITLE, (heading(_TITLE, lede), nothing))
    found = [
        each
        for each in answers
        if query.state in (None, each.state)
        and query.finds(each.question, each.answer, each.author, each.collection)
    ]
    paged = Paged(sorted(found, key=lambda each: each.state == "retired"), query)
    states = parts.state_select(_TONES, (each.state for each in answers), query.state)
    listed = (
        parts.rows(_answer(each, names, now) for each in paged.items),
        parts.pager(paged, _PATH),
    )
    content = (
        heading(_TITLE, lede, write),
        parts.filters(_PATH, "Search approved answers", query.q, states),
        listed if found else parts.nothing_found("answers", _PATH),
    )
    return View(_TITLE, content)


def _answer(approved: Approved, names: Mapping[str, str], now: float) -> h.Element:
    channel = channel_of(approved.collection)
    body = (
        parts.title(parts.excerpt(approved.question) or "(No question)"),
        h.p(".excerpt", dir="auto")[parts.excerpt(approved.answer, 400)],
        optional(h.p, approved.reason if approved.state == "suspended" else "", class_="why warn"),
        parts.facts(
            h.bdi[approved.author],
            parts.moment(approved.approved_at, now),
            f"Only in {names.get(channel, channel)}"
            if channel
            else f"Collection {approved.collection}",
        ),
    )
    path, about = f"{_PATH}/{approved.id}", approved.question
    verb = {"active": "Edit", "suspended": "Look again", "retired": "Reinstate"}[approved.state]
    retire = parts.action("Retire", f"{path}/retire", about=about, author="")
    return parts.row(
        parts.badge(approved.state.capitalize(), _TONES[approved.state]),
        body,
        parts.link_button(verb, path, about=about),
        None if approved.state == "retired" else retire,
    )
