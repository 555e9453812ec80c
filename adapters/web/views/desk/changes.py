"""What changes to the documents have overturned, and the pages that disagree with each other."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import htpy as h

from adapters.web.views.desk import parts
from adapters.web.views.desk.frame import View, heading
from adapters.web.views.desk.runs import place
from adapters.web.views.outdated import page_changes, page_link
from core.desk.approved import Approved
from core.desk.overview import OutdatedRun
from core.run import Disagreement, Outdated, PageChange


def changes_view(
    runs: Sequence[OutdatedRun],
    approved: Sequence[Approved],
    pairs: Sequence[Disagreement],
    names: Mapping[str, str],
    *,
    now: float,
) -> View:
    overturned: dict[tuple[PageChange, ...], list[tuple[Outdated, h.Node]]] = defaultdict(list)
    for answer in approved:
        if answer.outdated and answer.state == "suspended":
            link = h.a(href=f"/desk/approved/{answer.id}", dir="auto")[
                parts.excerpt(answer.question)
            ]
            overturned[answer.outdated.changes[:1]].append(
                (answer.outdated, (link, parts.facts("Approved answer, suspended")))
            )
    for each in runs:
        link = h.a(href=f"/desk/runs/{each.line.id}", dir="auto")[parts.excerpt(each.line.question)]
        told = "Told in its thread" if each.outdated.announced else "Labelled only"
        overturned[each.outdated.changes[:1]].append(
            (each.outdated, (link, parts.facts(place(each.line, names), told)))
        )
    newest_first = sorted(overturned.items(), key=lambda pair: -max(o.at for o, _ in pair[1]))
    changes = (
        parts.row(
            h.span(".count")[parts.moment(answers[0][0].at, now)],
            (page_changes(change), h.ul(".wordings")[(h.li[item] for _, item in answers)]),
        )
        for change, answers in newest_first
    )
    advice = "When a page changes, the answers that rested on it are reviewed again."
    content = (
        heading("Changes", "Answers that a change to the documents made wrong, and pages to fix."),
        parts.rows(changes) if overturned else parts.empty("No answer is out of date", advice),
        (h.div(".period")[h.h2["Pages that disagree"]], parts.rows(map(_pair, pairs)))
        if pairs
        else None,
    )
    return View("Changes", content)


def _pair(pair: Disagreement) -> h.Element:
    sides = (
        h.div(".page-change")[
            h.p(".meta")[page_link(side.name, side.url)], h.p(dir="auto")[side.text]
        ]
        for side in pair.sides
    )
    return parts.row(parts.badge("Disagree", "warn"), sides)
