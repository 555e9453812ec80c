"""Review an earlier answer again after its pages have changed: only the statements concerned."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from core.case import Case
from core.checks.facts.rivals import CONTRADICTIONS
from core.checks.registry import STATEMENT_CHECKS
from core.finding import REVIEWER, Finding
from core.knowledge.changes import changes_in, gist, narrowed, section_now, shared_words
from core.knowledge.nearest import in_turns, nearest_passages
from core.knowledge.search import Query
from core.knowledge.source import Source
from core.model import Failure
from core.review.claims import Claim, Quote
from core.review.judging import Judgement, judge
from core.run import PageChange, Receipted
from core.steps import Steps
from core.text.citations import citations
from core.text.editing import without_citations
from core.text.sentences import sentence_texts
from core.window import fit

_BRIEF = (
    "The draft holds sentences of an answer that was right when it was given. The sources have "
    "been edited since, and are shown as they are now. Judge only whether each sentence still "
    "holds, so that a reader who relies on it today is not misled. Neither completeness nor style "
    "counts, and nor does rewording, a moved page or a new detail. A figure, name, step or "
    "condition that has changed is a problem. So is the substance of the answer if the sources no "
    'longer say it. For a side remark that they merely no longer mention, give "none".'
)
_WHOLE_PAGE = 400
_LONGEST_SECTION = 6_000
_MORE_PASSAGES = 3
_MOST_CHANGES = 3


@dataclass(frozen=True)
class Section:
    """One source of an answer: its whole section when it was last looked at, and now."""

    then: Source
    now: Source | None
    page: Sequence[Source]
    changes: Sequence[PageChange]


@dataclass(frozen=True)
class Recheck:
    verdict: Literal["untouched", "backed", "passed", "overturned"]
    """`untouched` cost no model call. `passed`: nothing speaks against it, but receipts lack."""
    answer: Receipted
    """With its receipts brought up to date, unless it is overturned."""
    changes: tuple[PageChange, ...] = ()
    problems: tuple[str, ...] = ()
    evidence: tuple[Source, ...] = ()
    """The passages that the new receipts quote."""


async def compare(then: Source, collections: tuple[str, ...] | None, steps: Steps) -> Section:
    """Find the section as it is now, also if it has moved to another page."""
    page = await _page_of(then, None, steps)
    if not then.text:  # only its page is known, so any edit of that may concern it
        return Section(then, None, page, [PageChange(page=then.name, before="", after="")])
    if not (now := section_now(then, page)):
        found = await steps.search(Query(text=then.text[:300], collections=collections))
        for other in (source for source in found.sources if source.kind == "document"):
            if gist(other.text) in gist(then.text) or gist(then.text) in gist(other.text):
                page = await _page_of(other, collections, steps)
                now = section_now(then, page)
                break
    is_only_reread = now and now.file_version == then.file_version
    changes = [] if is_only_reread else changes_in(then, now)
    return Section(then, now and now.but(number=then.number), page, changes)


async def recheck(
    case: Case, answer: Receipted, sections: Sequence[Section], steps: Steps
) -> Recheck | Failure:
    """`case` has the question, and the collections that the answer may draw on."""
    claims = answer.claims or [
        Claim(text=t, status="unbacked") for t in sentence_texts(answer.answer)
    ]
    changed = [section for section in sections if section.changes]
    doubted = [claim for claim in claims if any(_rests_on(claim, s) for s in changed)]
    if not doubted:
        return Recheck("untouched", _updated(answer, sections))
    text = "\n\n".join(without_citations(claim.text) for claim in doubted)
    checks = tuple(name for name in case.mode.checks if name in STATEMENT_CHECKS)
    mode = case.mode.but(reviewer=_BRIEF, checks=checks)
    case = fit(case.but(mode=mode, sources=await _evidence(case, answer, doubted, sections, steps)))
    changes = _nearest_changes(text, changed)
    if not case.sources:
        return Recheck("overturned", answer, changes)
    judgement = await judge(case, case.draft(text), steps)
    if isinstance(judgement.verdict, Failure):
        return judgement.verdict
    if faults := [each for each in judgement.findings if _overturns(each, judgement)]:
        at_fault = " ".join(f"{each.quote} {each.evidence}" for each in faults)
        problems = tuple(dict.fromkeys(without_citations(each.problem) for each in faults))
        return Recheck(
            "overturned", answer, _nearest_changes(at_fault.strip() or text, changed), problems
        )
    fresh = {claim.text: claim for claim in judgement.claims}
    statuses = {claim.status for claim in judgement.claims}
    is_backed = "backed" in statuses and statuses <= {"backed", "exempt"}
    renewed = _with_receipts(_updated(answer, sections), fresh, case.sources)
    quoted = {quote.source for claim in judgement.claims for quote in claim.evidence}
    evidence = tuple(s for s in case.sources if s.number in quoted and s.kind == "document")
    return Recheck("backed" if is_backed else "passed", renewed, changes, evidence=evidence)


async def _page_of(
    source: Source, collections: tuple[str, ...] | None, steps: Steps
) -> Sequence[Source]:
    query = Query(text="", collections=collections, page=source, limit=_WHOLE_PAGE)
    return (await steps.search(query)).sources


def _rests_on(claim: Claim, section: Section) -> bool:
    """Whether the change concerns it: its own sentence is gone, or its section says more."""
    number = section.then.number
    if claim.status == "exempt":
        return False
    if not claim.evidence:  # the passage that it cites stands in
        cited = {n for mark in citations(claim.text) for n in mark.numbers}
        return number in cited or not cited
    quotes = [gist(quote.quote) for quote in claim.evidence if quote.source == number]
    return any(
        change.after or quote in gist(change.before)
        for quote in quotes
        for change in section.changes
    )


async def _evidence(
    case: Case,
    answer: Receipted,
    doubted: Sequence[Claim],
    sections: Sequence[Section],
    steps: Steps,
) -> tuple[Source, ...]:
    """The changed sections first. What they lost may now be elsewhere, on any page."""
    texts = [without_citations(claim.text) for claim in doubted]
    numbers = {quote.source for claim in doubted for quote in claim.evidence}
    own: list[Source] = []
    for section in sorted(sections, key=lambda each: not each.changes):
        if section.now and (section.changes or section.then.number in numbers):
            parts = [each for each in section.page if each.location == section.now.location]
            added = (change.after for change in section.changes if change.after)
            is_long = len(section.now.text) > _LONGEST_SECTION
            own += nearest_passages(parts, *texts, *added, limit=4) if is_long else [section.now]
    own += (s for s in answer.sources if s.kind != "document" and s.number in numbers)
    more: list[Sequence[Source]] = []
    if shrunk := [
        each
        for each in sections
        if each.changes and (not each.now or any(c.before for c in each.changes))
    ]:
        pages = [passage for section in shrunk for passage in section.page]
        more.append(nearest_passages([*dict.fromkeys(pages)], *texts, limit=2 * _MORE_PASSAGES))
        for text in (case.question.text, " ".join(texts)):
            found = await steps.search(
                Query(text=text[:500], collections=case.question.collections)
            )
            more.append([source for source in found.sources if source.kind == "document"])
    new = [s for s in in_turns(*more) if not any(s.text in known.text for known in own)]
    return tuple(s.but(number=0) for s in dict.fromkeys([*own, *new[: 2 * _MORE_PASSAGES]]))


def _overturns(finding: Finding, judgement: Judgement) -> bool:
    """Where the reviewer gave entries, only its problems and a differing figure count."""
    verdict = judgement.verdict
    if isinstance(verdict, Failure) or not (verdict and verdict.sentences):
        return True
    if finding.check == REVIEWER:
        return bool(finding.quote) or verdict.has_problems
    return finding.problem in CONTRADICTIONS


def _nearest_changes(text: str, sections: Sequence[Section]) -> tuple[PageChange, ...]:
    """The few that share most words with the text."""

    def shared(change: PageChange) -> float:
        return shared_words(f"{change.before} {change.after}", text)

    found = (change for section in sections for change in section.changes if change.sides)
    changes = dict.fromkeys(narrowed(change, text) for change in found)
    ranked = sorted(changes, key=shared, reverse=True)[:_MOST_CHANGES]
    return tuple(change for change in ranked if 2 * shared(change) >= shared(ranked[0]))


def _updated(answer: Receipted, sections: Sequence[Section]) -> Receipted:
    """With each source as it stands now, and each quote as it is now written."""
    now = {each.then.number: each.now for each in sections if each.now}

    def current(source: Source) -> Source:
        section = now.get(source.number)
        if not section:
            return source
        is_kept = source.text in section.text or len(section.text) > _LONGEST_SECTION
        return section.but(text=source.text) if is_kept else section

    sources = tuple(map(current, answer.sources))
    written = {(s.number, gist(t)): t for s in sources for t in sentence_texts(s.text)}

    def requoted(quote: Quote) -> Quote:
        return quote.but(quote=written.get((quote.source, gist(quote.quote)), quote.quote))

    claims = (c.but(evidence=tuple(map(requoted, c.evidence))) for c in answer.claims)
    return answer.but(sources=sources, claims=tuple(claims))


def _with_receipts(
    answer: Receipted, fresh: dict[str, Claim], shown: Sequence[Source]
) -> Receipted:
    """Put the new receipts in. Evidence from a passage that the answer lacks becomes a source."""
    sources = list(answer.sources)

    def numbered(quote: Quote) -> Quote:
        source = shown[quote.source - 1]
        own = next(
            (s for s in sources if s.document == source.document and quote.quote in s.text), None
        )
        if not own:
            sources.append(
                own := source.but(number=max((s.number for s in sources), default=0) + 1)
            )
        return quote.but(source=own.number)

    def renewed(claim: Claim) -> Claim:
        if not (new := fresh.get(without_citations(claim.text))):
            return claim
        status = "unbacked" if new.status == "faulty" else new.status
        return claim.but(status=status, evidence=tuple(map(numbered, new.evidence)))

    claims = tuple(map(renewed, answer.claims))
    return answer.but(claims=claims, sources=tuple(sources))
