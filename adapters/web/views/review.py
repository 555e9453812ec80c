"""What a review found, and what a revision changed."""

from collections.abc import Iterator, Sequence

from adapters.web.views.html import Content, Html, join, optional, tag
from adapters.web.views.passages import split_at
from adapters.web.views.receipts import receipts, with_receipts
from adapters.web.views.sentences import Piece, SentenceMarker
from adapters.web.views.sources import source_list
from core.finding import Finding, Verdict, feedback_beside
from core.review.claims import STATUS_WORDS, not_checked
from core.text.diff import is_small, sides, word_diff
from core.text.editing import span_of
from core.text.wording import counted


def finding_list(findings: Sequence[Finding]) -> Html | None:
    return tag("ul", map(_finding, findings), class_="findings") if findings else None


def feedback_line(feedback: str, findings: Sequence[Finding]) -> Html | None:
    return optional("p", feedback_beside(findings, feedback), class_="feedback")


def difference(before: str, after: str) -> Html:
    """A small change is marked in place. A larger one is shown as it was and as it is."""
    pieces = word_diff(before, after)
    if is_small(pieces):
        elements = {"same": "span", "removed": "del", "added": "ins"}
        marked = (tag(elements[piece.kind], piece.text) for piece in pieces)
        return tag("p", marked, class_="diff", dir="auto")
    tones = {"removed": "bad", "added": "good"}
    rows = (
        tag("div", tag("dt", name), tag("dd", side.text, dir="auto"), class_=tones[side.kind])
        for name, side in sides(before, after)
    )
    return tag("dl", rows, class_="change")


def verdict_view(text: str, verdict: Verdict) -> Html:
    """The reply to "Check this"."""
    count = counted(len(verdict.findings), "finding") if verdict.findings else ""
    heading = tag(
        "h2",
        tag("strong", verdict.headline),
        tag("span", " · ".join(filter(None, (count, verdict.label)))),
        class_="status",
        tabindex=-1,
    )
    is_unreviewed = verdict.unreviewed
    claims = with_receipts(verdict.claims, text, verdict.sources)
    marked = SentenceMarker(text, claims).mark(_marked(text, verdict.findings))
    card = tag(
        "section",
        heading,
        optional("p", verdict.feedback, class_="notice") if is_unreviewed else None,
        tag("p", marked, class_="prose plain", dir="auto"),
        receipts(claims, verdict.sources),
        None if is_unreviewed else feedback_line(verdict.feedback, verdict.findings),
        finding_list(verdict.findings),
        _unchecked(not_checked(verdict.claims)),
        class_=f"card {'good' if verdict.decision == 'pass' and not is_unreviewed else 'warn'}",
    )
    sources = tag("section", tag("h2", "Sources"), source_list(verdict.sources, verdict.claims))
    return join(card, _corrected(verdict.corrected), sources if verdict.sources else None)


def _unchecked(sentences: Sequence[str]) -> Content:
    if not sentences:
        return None
    items = (tag("li", sentence, dir="auto") for sentence in sentences)
    return tag("h3", STATUS_WORDS["exempt"]), tag("ul", items, class_="unchecked")


def _corrected(text: str | None) -> Html | None:
    if not text:
        return None
    note = tag("span", "It has not been reviewed again.")
    return tag(
        "section",
        tag("h2", tag("strong", "Corrected text"), " ", note, class_="status"),
        tag("p", text, class_="prose plain", dir="auto"),
        tag("div", tag("button", "Copy", data_action="copy", data_text=text), class_="actions"),
        class_="card calm",
    )


def _finding(finding: Finding) -> Html:
    facts = {"Evidence": finding.evidence, "Fix": finding.fix}
    rows = [(tag("dt", name), tag("dd", text, dir="auto")) for name, text in facts.items() if text]
    return tag(
        "li",
        tag("p", f"{finding.grade.capitalize()} · {finding.check}", class_="meta"),
        optional("q", finding.quote, class_="quote"),
        optional("p", finding.problem, class_="problem"),
        tag("dl", rows) if rows else None,
        class_="bad" if finding.grade == "error" else "warn",
    )


def _marked(text: str, findings: Sequence[Finding]) -> Iterator[Piece]:
    """The text with each finding's words marked."""
    for words, is_quoted in split_at(text, filter(None, (span_of(f, text) for f in findings))):
        if is_quoted:
            yield Piece(Html("<mark>"), nesting=1)
        yield Piece(words)
        if is_quoted:
            yield Piece(Html("</mark>"), nesting=-1)
