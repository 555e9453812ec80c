"""How a run got to its answer: each stage on the way."""

from collections.abc import Callable, Iterator

import htpy as h
from markupsafe import Markup

from adapters.web.views.html import folded, optional
from adapters.web.views.layout import tone_of
from adapters.web.views.review import difference, feedback_line, finding_list
from core.run import Event, Lookup, Run
from core.status import headline

_DECISIONS = {
    "pass": ("Pass", "good"),
    "revise": ("Revise", "warn"),
    "unreviewed": ("Not reviewed", "warn"),
}

_Prose = Callable[[str], Markup]


def trace(run: Run, prose: _Prose) -> h.Node:
    stages = list(_stages(run, prose))
    return (h.h2["How it got here"], h.ol(".trace")[stages]) if stages else None


def _stages(run: Run, prose: _Prose) -> Iterator[h.Element]:
    draft, reviews, revisions = "", 0, 0
    yield from (_lookup(each) for each in run.lookups if not each.in_reference)
    in_reference = [_lookup(each) for each in run.lookups if each.in_reference]
    for event in run.events:
        if event.stage == "generate_draft":
            yield _stage("Draft", event, h.div(".prose")[prose(event.draft or "")])
            yield from in_reference
            in_reference = []
        elif event.stage == "review":
            reviews += 1
            yield _stage(f"Review {reviews}", event, _review(event))
        elif event.stage == "revise":
            revisions += 1
            yield _stage(f"Revision {revisions}", event, _revision(draft, event, prose))
        draft = event.draft or draft
    yield from in_reference
    if draft or run.lookups:
        yield h.li(class_=f"last {tone_of(run)}")[h.h3[headline(run)]]


def _lookup(lookup: Lookup) -> h.Element:
    rows = [
        *((h.dt["Searched"], h.dd(dir="auto")[words]) for words in lookup.searches),
        *((h.dt["Read"], h.dd(dir="auto")[title]) for title in lookup.pages),
    ]
    title = "Looked in the reference" if lookup.in_reference else "Looked further"
    return h.li(".calm")[h.h3[title], h.dl[rows] if rows else None]


def _stage(title: str, event: Event, body: h.Node) -> h.Element:
    word, tone = _DECISIONS.get(event.decision or "", ("", "calm"))
    author = event.model or ("by code" if event.model is None else "")
    badge = optional(h.span, word, class_="badge")
    heading = h.h3[title, " ", badge, " ", optional(h.span, author, class_="meta")]
    cut_off = h.p(".meta")["The model's reply was cut off."] if event.cut_off else None
    return h.li(class_=tone)[heading, body, cut_off]


def _review(event: Event) -> h.Node:
    checked = f"Checked: {', '.join(event.checked)}." if event.checked else ""
    return (
        feedback_line(event.feedback or "", event.findings),
        finding_list(event.findings),
        optional(h.p, checked, class_="meta"),
    )


def _revision(before: str, event: Event, prose: _Prose) -> h.Node:
    after = event.draft or ""
    if after == before:
        return h.p(".feedback")["Nothing changed."]
    changes = [difference(change.before, change.after) for change in event.changes]
    whole = folded("The whole draft", h.div(".prose")[prose(after)])
    return (changes or difference(before, after), whole)
