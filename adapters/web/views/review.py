"""What a review found, and what a revision changed."""

from collections.abc import Iterator, Sequence

import htpy as h
from markupsafe import Markup

from adapters.web.views.html import optional, render, titled_list
from adapters.web.views.receipts import receipts, with_receipts
from adapters.web.views.sentences import Rendered, SentenceMarker
from adapters.web.views.sources import source_list, split_at
from core.finding import Finding, Verdict, feedback_beside
from core.review.claims import STATUS_WORDS, not_checked
from core.text.diff import is_small, sides, word_diff
from core.text.editing import span_of
from core.text.wording import counted

_EDITED = "This has changed since it was checked. Check it again."


def finding_list(findings: Sequence[Finding]) -> h.Element | None:
    return h.ul(".findings")[map(_finding, findings)] if findings else None


def feedback_line(feedback: str, findings: Sequence[Finding]) -> h.Element | None:
    return optional(h.p, feedback_beside(findings, feedback), class_="feedback")


def difference(before: str, after: str) -> h.Element:
    """A small change is marked in place. A larger one is shown as it was and as it is."""
    pieces = word_diff(before, after)
    if is_small(pieces):
        elements = {"same": h.span, "removed": h.del_, "added": h.ins}
        marked = (elements[piece.kind][piece.text] for piece in pieces)
        return h.p(".diff", dir="auto")[marked]
    tones = {"removed": "bad", "added": "good"}
    rows = (
        h.div(class_=tones[side.kind])[h.dt[name], h.dd(dir="auto")[side.text]]
        for name, side in sides(before, after)
    )
    return h.dl(".change")[rows]


def verdict_view(text: str, verdict: Verdict) -> Markup:
    """The reply to "Check this"."""
    count = counted(len(verdict.findings), "finding") if verdict.findings else ""
    heading = h.h2(".status", tabindex=-1)[
        h.strong[verdict.headline], h.span[" · ".join(filter(None, (count, verdict.label)))]
    ]
    claims = with_receipts(verdict.claims, text, verdict.sources)
    marked = SentenceMarker(text, claims).mark(_marked(text, verdict.findings))
    tone = "good" if verdict.decision == "pass" and not verdict.unreviewed else "warn"
    card = h.section(class_=f"card {tone}")[
        heading,
        optional(h.p, verdict.feedback, class_="notice") if verdict.unreviewed else None,
        h.p(".prose.plain", dir="auto")[marked],
        receipts(claims, verdict.sources),
        None if verdict.unreviewed else feedback_line(verdict.feedback, verdict.findings),
        finding_list(verdict.findings),
        titled_list(STATUS_WORDS["exempt"], not_checked(verdict.claims), class_="unchecked"),
    ]
    sources = h.section[h.h2["Sources"], source_list(verdict.sources, verdict.claims)]
    edited = h.p(".notice.warn.if-edited")[_EDITED]
    return render(edited, card, _corrected(verdict.corrected), sources if verdict.sources else None)


def _corrected(text: str | None) -> h.Element | None:
    if not text:
        return None
    note = h.span["It has not been reviewed again."]
    return h.section(".card.calm")[
        h.h2(".status")[h.strong["Corrected text"], " ", note],
        h.p(".prose.plain", dir="auto")[text],
        h.div(".actions")[h.button(data_action="copy", data_text=text)["Copy"]],
    ]


def _finding(finding: Finding) -> h.Element:
    facts = {"Evidence": finding.evidence, "Fix": finding.fix}
    rows = [(h.dt[name], h.dd(dir="auto")[text]) for name, text in facts.items() if text]
    return h.li(class_="bad" if finding.grade == "error" else "warn")[
        h.p(".meta")[f"{finding.grade.capitalize()} · {finding.check}"],
        optional(h.q, finding.quote, class_="quote"),
        optional(h.p, finding.problem, class_="problem"),
        h.dl[rows] if rows else None,
    ]


def _marked(text: str, findings: Sequence[Finding]) -> Iterator[Rendered]:
    """The text with each finding's words marked."""
    for words, is_quoted in split_at(text, filter(None, (span_of(f, text) for f in findings))):
        if is_quoted:
            yield Rendered(Markup("<mark>"), nesting=1)
        yield Rendered(words)
        if is_quoted:
            yield Rendered(Markup("</mark>"), nesting=-1)
