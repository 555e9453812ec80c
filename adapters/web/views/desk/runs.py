"""Runs that have ended: the list, and one with its whole trace."""

from collections.abc import Mapping, Sequence
from typing import get_args

import htpy as h

from adapters.web.desk.queries import RunsQuery
from adapters.web.views.desk import parts
from adapters.web.views.desk.frame import View, heading
from adapters.web.views.forms import check_box
from adapters.web.views.layout import TONES
from adapters.web.views.run import run_parts, topic_heading
from core.desk.overview import RunLine, Trace
from core.modes.mode import DEFAULT_MODE
from core.run import Outcome
from core.text.wording import counted

_PATH = "/desk/runs"
_OUTCOMES = {outcome: outcome.capitalize() for outcome in get_args(Outcome)}


def runs_view(
    lines: Sequence[RunLine], query: RunsQuery, names: Mapping[str, str], *, more: bool, now: float
) -> View:
    lede = "Every question, newest first, with each draft and review."
    if not lines and query == RunsQuery():
        advice = (
            "A question from chat, this page or the API is listed here once its run has ended. "
            "DMs and “Check this” texts are left out unless DESK_SHOWS_PRIVATE is set."
        )
        nothing = parts.empty("No runs yet", advice, parts.link_button("Ask a question", "/"))
        return View("Runs", (heading("Runs", lede), nothing))
    exports = (
        parts.link_button("Export as CSV", query.url("/desk/export/runs", before=None)),
        parts.link_button("Export for eval", "/desk/export/examples"),
    )
    filters = parts.filters(
        _PATH,
        "Search questions and answers",
        query.q,
        parts.select("outcome", "Any outcome", _OUTCOMES, query.outcome),
        check_box("down", "Voted down", checked=query.down),
    )
    listed = parts.rows(_line(line, names, now) for line in lines)
    newest = query.before is not None and query.url(_PATH, before=None)
    older = more and query.url(_PATH, before=lines[-1].asked_at)
    pager = parts.page_links(
        parts.link_button("Newest", newest) if newest else None,
        "",
        parts.link_button("Older", older) if older else None,
    )
    found = (listed, pager if newest or older else None)
    shown = found if lines else parts.nothing_found("runs", _PATH)
    return View("Runs", (heading("Runs", lede, exports), filters, shown))


def trace_view(trace: Trace, names: Mapping[str, str]) -> View:
    line, run = trace.line, trace.run
    verb = "Approve or correct" if run.outcome in ("passed", "corrected") else "Write the answer"
    write = parts.link_button(verb, f"{_PATH}/{run.id}/answer")
    called = trace.call and (
        h.a(href=f"/desk/calls/{run.id}")["A person was called"],
        " on ",
        parts.moment(trace.call.called_at),
    )
    record: dict[str, h.Node] = {
        "Asked": parts.moment(line.asked_at),
        "Where": place(line, names),
        "Mode": line.mode,
        "Time": f"{line.seconds:,.1f} s",
        "Tokens": f"{line.tokens:,} in {counted(run.usage.calls, 'call')}",
        "Votes": _votes(line) or "None",
        "Run": h.code[run.id],
    }
    reasons = [h.blockquote(".plain", dir="auto")[reason] for reason in trace.reasons]
    aside = h.aside(aria_label="About this run")[
        h.dl[((h.dt[name], h.dd[value]) for name, value in record.items())],
        h.p(".notice.warn")[called, "."] if called else None,
        (h.h2["Why it was voted down"], reasons) if reasons else None,
    ]
    body = h.div(".split")[h.div[run_parts(run, actions=write)], aside]
    return View(run.topic, (topic_heading(run.topic), body))


def place(line: RunLine, names: Mapping[str, str]) -> str:
    if line.private:
        return f"{line.platform}, private"
    return names.get(line.place, line.place) if line.channel else line.platform


def question_link(line: RunLine) -> h.Element:
    return parts.title(parts.excerpt(line.question) or "(No words)", f"{_PATH}/{line.id}")


def outcome_badge(line: RunLine) -> h.Element:
    return parts.badge(_OUTCOMES[line.outcome], TONES.get(line.outcome, "calm"))


def _line(line: RunLine, names: Mapping[str, str], now: float) -> h.Element:
    facts = parts.facts(
        parts.moment(line.asked_at, now),
        place(line, names),
        line.mode if line.mode != DEFAULT_MODE else None,
        f"{line.seconds:,.1f} s",
        counted(line.tokens, "token"),
        _votes(line),
    )
    answer = h.p(".excerpt", dir="auto")[line.answer] if line.answer else None
    return parts.row(outcome_badge(line), (question_link(line), answer, facts))


def _votes(line: RunLine) -> h.Node:
    ups = h.span(".vote.good")[f"▲ {line.ups:,} up"] if line.ups else None
    downs = h.span(".vote.bad")[f"▼ {line.downs:,} down"] if line.downs else None
    return (ups, " ", downs) if ups and downs else ups or downs
