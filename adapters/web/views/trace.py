"""How a run got to its answer: each stage on the way."""

from collections.abc import Callable, Iterator

from adapters.web.views.html import Content, Html, optional, tag
from adapters.web.views.review import difference, feedback_line, finding_list
from adapters.web.views.tones import tone_of
from core.run import Event, Lookup, Run
from core.status import headline

_DECISIONS = {
    "pass": ("Pass", "good"),
    "revise": ("Revise", "warn"),
    "unreviewed": ("Not reviewed", "warn"),
}

_Prose = Callable[[str], Html]


def trace(run: Run, prose: _Prose) -> Content:
    stages = list(_stages(run, prose))
    return (tag("h2", "How it got here"), tag("ol", stages, class_="trace")) if stages else None


def _stages(run: Run, prose: _Prose) -> Iterator[Html]:
    draft, reviews, revisions = "", 0, 0
    yield from (_lookup(each) for each in run.lookups if not each.in_reference)
    in_reference = [_lookup(each) for each in run.lookups if each.in_reference]
    for event in run.events:
        if event.stage == "generate_draft":
            yield _stage("Draft", event, tag("div", prose(event.draft or ""), class_="prose"))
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
        yield tag("li", tag("h3", headline(run)), class_=f"last {tone_of(run)}")


def _lookup(lookup: Lookup) -> Html:
    rows = [
        *((tag("dt", "Searched"), tag("dd", words, dir="auto")) for words in lookup.searches),
        *((tag("dt", "Read"), tag("dd", title, dir="auto")) for title in lookup.pages),
    ]
    title = "Looked in the reference" if lookup.in_reference else "Looked further"
    return tag("li", tag("h3", title), tag("dl", rows) if rows else None, class_="calm")


def _stage(title: str, event: Event, body: Content) -> Html:
    word, tone = _DECISIONS.get(event.decision or "", ("", "calm"))
    author = event.model or ("by code" if event.model is None else "")
    heading = tag(
        "h3",
        title,
        " ",
        optional("span", word, class_="badge"),
        " ",
        optional("span", author, class_="meta"),
    )
    cut_off = tag("p", "The model's reply was cut off.", class_="meta") if event.cut_off else None
    return tag("li", heading, body, cut_off, class_=tone)


def _review(event: Event) -> Content:
    checked = f"Checked: {', '.join(event.checked)}." if event.checked else ""
    return (
        feedback_line(event.feedback or "", event.findings),
        finding_list(event.findings),
        optional("p", checked, class_="meta"),
    )


def _revision(before: str, event: Event, prose: _Prose) -> Content:
    after = event.draft or ""
    if after == before:
        return tag("p", "Nothing changed.", class_="feedback")
    changes = [difference(change.before, change.after) for change in event.changes]
    whole = (tag("summary", "The whole draft"), tag("div", prose(after), class_="prose"))
    return (changes or difference(before, after), tag("details", whole, class_="more"))
