"""What a review found, and what a revision changed."""

from collections.abc import Iterator, Sequence

from adapters.web.views.html import Html, join, optional, tag
from adapters.web.views.sources import source_list
from core.diff import word_diff
from core.editing import span_of
from core.finding import Finding, Verdict, feedback_beside
from core.wording import counted


def finding_list(findings: Sequence[Finding]) -> Html | None:
    return tag("ul", map(_finding, findings), class_="findings") if findings else None


def feedback_line(feedback: str, findings: Sequence[Finding]) -> Html | None:
    return optional("p", feedback_beside(findings, feedback), class_="feedback")


def difference(before: str, after: str) -> Html:
    elements = {"same": "span", "removed": "del", "added": "ins"}
    pieces = (tag(elements[piece.kind], piece.text) for piece in word_diff(before, after))
    return tag("p", pieces, class_="diff", dir="auto")


def verdict_view(text: str, verdict: Verdict) -> Html:
    """The reply to "Check this"."""
    passed = verdict.decision == "pass"
    count = counted(len(verdict.findings), "finding") if verdict.findings else ""
    heading = tag(
        "h2",
        tag("strong", verdict.headline),
        tag("span", " · ".join(filter(None, (count, verdict.label)))),
        class_="status",
        tabindex=-1,
    )
    card = tag(
        "section",
        heading,
        tag("p", _marked(text, verdict.findings), class_="prose plain", dir="auto"),
        feedback_line(verdict.feedback, verdict.findings),
        finding_list(verdict.findings),
        class_=f"card {'good' if passed else 'warn'}",
    )
    if not verdict.sources:
        return card
    return join(card, tag("section", tag("h2", "Sources"), source_list(verdict.sources)))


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


def _marked(text: str, findings: Sequence[Finding]) -> Iterator[str]:
    """The text with each finding's words marked. Quotes may overlap."""
    done = 0
    for start, end in sorted(span for f in findings if (span := span_of(f, text))):
        start = max(start, done)
        if start < end:
            yield text[done:start]
            yield tag("mark", text[start:end])
            done = end
    yield text[done:]
