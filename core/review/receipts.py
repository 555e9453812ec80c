"""A claim for each sentence: from the reviewer's entries, or else from matching its words."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from heapq import nsmallest

from core.checks.draft import Draft
from core.checks.reading.assertions import Sentence
from core.checks.support.evidence import Line
from core.checks.support.statements import (
    is_heading,
    without_courtesy,
    without_own_deed,
    without_receipt,
)
from core.checks.support.vocabulary import words
from core.finding import REVIEWER, Finding
from core.knowledge.source import Source
from core.replies import Entry
from core.review.claims import Claim, Quote, located
from core.review.marks import as_citations, quotes_at
from core.run import Event
from core.text.editing import overlap, span_of, without_citations
from core.text.figures import figures
from core.text.sentences import sentence_texts, sentences
from core.text.wording import shortened, single_spaced

_LONGEST_QUOTE = 240
_MOST_QUOTES = 3
_FEWEST_WORDS = 2
_ENOUGH = 0.6


def carried_over(text: str, earlier: Event | None) -> list[Claim]:
    """A claim for each sentence. One that a revision left alone keeps the receipt that it had."""
    before = earlier.claims if earlier else ()
    settled = {claim.text: claim for claim in before if claim.status in ("backed", "exempt")}
    return [settled.get(each, Claim(text=each, status="unbacked")) for each in sentence_texts(text)]


def read_receipts(
    text: str, sources: Sequence[Source], entries: Mapping[int, Entry], earlier: Event | None
) -> tuple[tuple[Claim, ...], list[Finding]]:
    """The claims and the problems. `backed` means only that the marks exist: checks come later."""
    claims = carried_over(text, earlier)
    findings = []
    for number, (start, _) in enumerate(sentences(text), start=1):
        claim, entry = claims[number - 1], entries.get(number, Entry())
        named = quotes_at(entry.marks, sources)
        quotes = tuple(quote for quote in named if quote)
        if entry.problem:
            claim = claim.but(status="faulty", evidence=quotes)
            finding = Finding(check=REVIEWER, quote=claim.text, problem=as_citations(entry.problem))
            findings.append(finding.but(start=start, evidence=as_evidence(quotes, sources)))
        elif entry.needs_no_source:
            claim = claim.but(status="exempt", evidence=())
        elif quotes and all(named):
            claim = claim.but(status="backed", evidence=quotes)
        elif earlier and (objection := _objection_to(claim.text, earlier)):
            # Silence about a sentence that nobody changed does not withdraw the objection to it.
            claim = next(old for old in earlier.claims if old.text == claim.text)
            findings.append(objection.but(start=start, fix=None))
        claims[number - 1] = claim
    # A problem under a number that the draft lacks is still a problem.
    strays = (e.problem for n, e in entries.items() if e.problem and not 0 < n <= len(claims))
    findings += (Finding(check=REVIEWER, quote="", problem=as_citations(p)) for p in strays)
    return tuple(claims), findings


def matched_by_words(draft: Draft) -> tuple[Claim, ...]:
    """A sentence matches the source sentence that has most of its words, and all of its figures."""
    offered = [
        Line(source, sentence, frozenset(words(f"{source.name} {sentence}")))
        for source in draft.sources
        for sentence in sentence_texts(source.text)
    ]
    text = draft.text
    stated = [
        statement
        for statement in filter(None, map(without_courtesy, without_receipt(draft)))
        if (words(statement.text) or figures(statement.text)) and not is_heading(statement, text)
    ]
    claims = []
    for span in sentences(text):
        claim = Claim(text=text[slice(*span)], status="exempt")
        after = bisect_right(stated, span[0], key=lambda statement: statement.end)
        if after < len(stated) and stated[after].start < span[1]:
            nearest = _nearest(without_citations(claim.text), offered)
            claim = claim.but(status="matched" if nearest else "unbacked", evidence=nearest)
        claims.append(claim)
    return tuple(claims)


def with_own_deeds_exempt(claims: Sequence[Claim]) -> tuple[Claim, ...]:
    """A person's "I've refunded the $19" needs no source, also where the reviewer didn't say so."""
    return tuple(
        claim.but(status="exempt")
        if claim.status == "unbacked" and not without_own_deed(Sentence(0, claim.text))
        else claim
        for claim in claims
    )


def _nearest(sentence: str, offered: Sequence[Line]) -> tuple[Quote, ...]:
    own = set(words(sentence))
    stated = {figure.value for figure in figures(sentence) if not figure.in_words}
    enough = max(_ENOUGH * len(own), _FEWEST_WORDS - len(stated))
    alike = [line for line in offered if len(own & line.words) >= enough and stated <= line.values]
    best = nsmallest(1, alike, key=lambda line: (-len(own & line.words), len(line.words)))
    return tuple(Quote(source=line.source.number, quote=line.text) for line in best)


def with_findings(
    claims: Sequence[Claim], text: str, findings: Iterable[Finding]
) -> tuple[Claim, ...]:
    """Each sentence that a finding touches is faulty, whatever its receipt."""
    faults = [span for finding in findings if (span := span_of(finding, text))]
    return tuple(
        claim.but(status="faulty") if any(overlap(span, fault) for fault in faults) else claim
        for span, claim in located(claims, text)
    )


def as_evidence(quotes: Sequence[Quote], sources: Sequence[Source]) -> str:
    """Such as `Billing says "…"`. Every source is quoted once before any is quoted twice."""
    names = {source.number: source.name for source in sources}
    firsts = {quote.source: quote for quote in reversed(quotes)}.values()
    chosen = sorted(quotes, key=lambda quote: quote not in firsts)[:_MOST_QUOTES]
    return " ".join(
        f'{names[quote.source]} says "{shortened(single_spaced(quote.quote), _LONGEST_QUOTE)}"'
        for quote in quotes
        if quote in chosen
    )


def _objection_to(sentence: str, review: Event) -> Finding | None:
    if not any(claim.text == sentence for claim in review.claims):
        return None
    return next((f for f in review.findings if (f.check, f.quote) == (REVIEWER, sentence)), None)
