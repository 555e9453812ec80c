"""The desk's first page: what waits for someone, and how the last days went."""

from collections.abc import Callable, Sequence
from typing import get_args

import htpy as h

from adapters.web.views.desk.frame import View, heading
from adapters.web.views.desk.parts import empty, link_button
from adapters.web.views.desk.plots import Series, compact, day_name, patterns, plot
from core.desk.approved import Approved
from core.desk.overview import Day, Gap, ListedCall
from core.knowledge.catalogue import Listing
from core.run import Outcome
from core.text.wording import counted

MOST_COUNTED = 100

_PERIODS = (7, 30, 90)


def _ended(*outcomes: Outcome) -> Callable[[Day], int]:
    return lambda day: sum(day.outcomes.get(outcome, 0) for outcome in outcomes)


def _runs(day: Day) -> int:
    return sum(day.outcomes.values())


_OUTCOMES = (
    Series("Passed", "solid", _ended("passed")),
    Series("Corrected", "stripes", _ended("corrected")),
    Series("Declined", "dots", _ended("declined")),
    Series("Unresolved or unreviewed", "grid", _ended("unresolved", "unreviewed")),
    Series("Failed or cancelled", "dark", _ended("failed", "cancelled")),
)
_VOTES = (Series("Up", "solid", lambda day: day.ups), Series("Down", "grid", lambda day: day.downs))
_TIME = (Series("Mean time", "plain", lambda day: day.mean_seconds),)
_TOKENS = (Series("Tokens", "plain", lambda day: day.tokens),)
_COLUMNS: dict[str, Callable[[Day], float]] = {
    **{outcome.capitalize(): _ended(outcome) for outcome in get_args(Outcome)},
    "DMs": lambda day: day.private,
    "Checks": lambda day: day.checks,
    "Up": lambda day: day.ups,
    "Down": lambda day: day.downs,
    "Seconds": lambda day: round(day.mean_seconds, 1),
    "Tokens": lambda day: day.tokens,
}


def overview_view(
    *,
    days: Sequence[Day],
    gaps: Sequence[Gap],
    calls: Sequence[ListedCall],
    approved: Sequence[Approved],
    documents: Sequence[Listing],
) -> View:
    suspended = sum(each.state == "suspended" for each in approved)
    unread = sum(each.state in ("stale", "failed") for each in documents)
    waiting = (
        _tile(len(calls), "Waiting call{s}", "/desk/calls", limit=MOST_COUNTED),
        _tile(len(gaps), "Open gap{s}", "/desk/gaps", limit=MOST_COUNTED),
        _tile(suspended, "Suspended answer{s}", "/desk/approved"),
        _tile(unread, "Document{s} with errors", "/desk/documents"),
    )
    periods = (
        h.a(href=f"/desk?days={n}", aria_current=n == len(days) and "true")[f"{n} days"]
        for n in _PERIODS
    )
    period = (
        h.h2[f"The last {counted(len(days), 'day')}"],
        h.nav(aria_label="Period")[periods],
    )
    content = (
        heading("Overview", "What waits for your team, and how Redraft has been answering."),
        h.div(".tiles")[waiting],
        h.div(".period")[period],
        _figures(days),
    )
    return View("Overview", content)


def _tile(count: int, name: str, href: str, *, limit: int | None = None) -> h.Element:
    figure = h.strong[f"{count:,}{'+' if count == limit else ''}"]
    words = name.format(s="" if count == 1 else "s")
    return h.a(href=href, class_="warn" if count else "calm")[figure, " ", words]


def _figures(days: Sequence[Day]) -> h.Node:
    def total(value: Callable[[Day], float]) -> int:
        return round(sum(map(value, days)))

    runs, checks = total(_runs), total(_COLUMNS["Checks"])
    ups, downs = total(_COLUMNS["Up"]), total(_COLUMNS["Down"])
    if not (runs or checks or ups or downs):
        advice = "Outcomes, votes, time and tokens are plotted here as questions come in."
        return empty("No questions in these days", advice, link_button("Ask a question", "/"))
    passed = total(_ended("passed", "corrected")) / max(runs, 1)
    seconds = sum(day.mean_seconds * _runs(day) for day in days) / max(runs, 1)
    outcomes = f"{counted(runs, 'question')}, {passed:.0%} passed or corrected"
    plots = (
        plot("Outcomes", outcomes, days, _OUTCOMES),
        plot("Votes", f"{ups:,} up, {downs:,} down", days, _VOTES),
        plot("Time", f"{seconds:,.1f} s on average", days, _TIME, unit=" s"),
        plot("Tokens", f"{compact(total(_COLUMNS['Tokens']))} in all", days, _TOKENS),
    )
    private = f"{counted(total(_COLUMNS['DMs']), 'question')} came by DM"
    note = f"{private}, and {counted(checks, 'text')} went to “Check this”. Days are in UTC."
    return (
        patterns(),
        h.div(".plots")[plots],
        h.p(".meta")[note],
        _table(days),
    )


def _table(days: Sequence[Day]) -> h.Element:
    head = h.tr[(h.th(scope="col")[name] for name in ("Day", *_COLUMNS))]
    body = (
        h.tr[
            h.th(scope="row")[day_name(day)],
            (h.td[f"{value(day):,}"] for value in _COLUMNS.values()),
        ]
        for day in reversed(days)
    )
    table = h.table[h.thead[head], h.tbody[body]]
    scroller = h.div(".figures", tabindex=0, role="region", aria_label="Figures")[table]
    return h.details(".more")[h.summary["The figures as a table"], scroller]
