"""Make the citations of the answer that ships lead to its evidence, numbered without gaps."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from core.finding import Finding
from core.knowledge.source import Source
from core.review.claims import Claim, located
from core.run import Change, Event, Run
from core.text.citations import citation_runs, marks_for
from core.text.editing import replace
from core.text.sentences import Span, without_code

_Numbers = Mapping[int, int]
"""From a source's old number to its new one."""


def pointed_at_evidence(run: Run) -> Run:
    """In a backed sentence, a citation of none of its receipt's sources cites those instead."""
    runs = citation_runs(run.answer)
    edits: dict[Span, str] = {}
    for (start, end), claim in located(run.claims, run.answer):
        own = [mark for mark in runs if start <= mark.start < end]
        backing = sorted({quote.source for quote in claim.evidence})
        astray = (mark for mark in own if set(backing).isdisjoint(mark.numbers))
        if claim.status == "backed":
            edits |= {(mark.start, mark.end): marks_for(backing) for mark in astray}
    return _edited(run, edits)


def with_evidence_cited(run: Run) -> Run:
    """For a writer that didn't cite: each sentence without a citation cites its evidence."""
    prose = without_code(run.answer)
    edits = {
        (end - 1, end - 1): f" [{claim.evidence[0].source}]"
        for (_, end), claim in located(run.claims, run.answer)
        if claim.status in ("matched", "backed")
        and prose[end - 1] in ".。"
        and not citation_runs(claim.text)
    }
    return _edited(run, edits)


def uncited(run: Run) -> Run:
    """For a customer, who has no list of sources."""
    marks = citation_runs(run.answer)
    spans = ((len(run.answer[: mark.start].rstrip(" ")), mark.end) for mark in marks)
    return _edited(run, dict.fromkeys(spans, ""))


def renumbered(run: Run) -> Run:
    """The cited sources come first, one for each section. The run's whole history follows suit."""
    sections = _by_section(run.cited_sources)
    groups = [*sections, *([s] for s in run.sources if s.number not in run.cited)]
    numbers = {old.number: new for new, group in enumerate(groups, start=1) for old in group}
    if all(old == new for old, new in numbers.items()):
        return run
    run = _edited(run, _edits(run.answer, numbers))
    return run.but(
        sources=_numbered(groups),
        cited=tuple(range(1, len(sections) + 1)),
        claims=tuple(_with_numbers(claim, numbers) for claim in run.claims),
        events=tuple(_events(run.events, numbers)),
        open_findings=tuple(_finding(f, run.answer, numbers) for f in run.open_findings),
    )


def one_for_each_section(sources: Iterable[Source]) -> tuple[Source, ...]:
    """Numbered from 1."""
    return _numbered(_by_section(sources))


def _by_section(sources: Iterable[Source]) -> list[list[Source]]:
    sections: dict[object, list[Source]] = {}
    for index, source in enumerate(sources):
        is_named = source.title or source.document
        sections.setdefault(source.but(text="", number=0) if is_named else index, []).append(source)
    return list(sections.values())


def _numbered(groups: Sequence[Sequence[Source]]) -> tuple[Source, ...]:
    return tuple(
        group[0].but(number=number, text="\n\n".join(source.text for source in group))
        for number, group in enumerate(groups, start=1)
    )


def _edited(run: Run, edits: Mapping[Span, str]) -> Run:
    """The answer and its claims, with the same edits."""
    if not edits:
        return run
    claims = []
    for (start, end), claim in located(run.claims, run.answer):
        inside = {
            (max(left, start) - start, right - start): new
            for (left, right), new in edits.items()
            if start < right <= end
        }
        if text := replace(claim.text, inside).strip():
            claims.append(claim.but(text=text))
    return run.but(answer=replace(run.answer, edits), claims=tuple(claims))


def _edits(text: str, numbers: _Numbers) -> dict[Span, str]:
    return {
        (mark.start, mark.end): marks_for(sorted(new))
        for mark in citation_runs(text)
        if (new := tuple(numbers.get(n, n) for n in mark.numbers)) != mark.numbers
    }


def _text(text: str, numbers: _Numbers) -> str:
    return replace(text, _edits(text, numbers))


def _events(events: Sequence[Event], numbers: _Numbers) -> Iterator[Event]:
    draft = ""
    for event in events:
        draft = _text(event.draft, numbers) if event.draft else draft
        claims = (claim.but(text=_text(claim.text, numbers)) for claim in event.claims)
        yield event.but(
            draft=event.draft and draft,
            feedback=event.feedback and _text(event.feedback, numbers),
            findings=tuple(_finding(finding, draft, numbers) for finding in event.findings),
            claims=tuple(_with_numbers(claim, numbers) for claim in claims),
            changes=tuple(
                Change(before=_text(change.before, numbers), after=_text(change.after, numbers))
                for change in event.changes
            ),
        )


def _with_numbers(claim: Claim, numbers: _Numbers) -> Claim:
    return claim.but(evidence=tuple(q.but(source=numbers[q.source]) for q in claim.evidence))


def _finding(finding: Finding, draft: str, numbers: _Numbers) -> Finding:
    """`draft` has the new numbers, which may have moved the finding's words."""
    quote, old = _text(finding.quote, numbers), finding.start or 0
    places = [at for at in range(len(draft)) if quote and draft.startswith(quote, at)]
    return finding.but(
        quote=quote,
        start=min(places, key=lambda at: abs(at - old), default=None),
        problem=_text(finding.problem, numbers),
        fix=finding.fix and _text(finding.fix, numbers),
    )
