"""From the reviewer's entries to a claim for each sentence, and a finding for each problem."""

from collections.abc import Iterable, Mapping, Sequence

from core.finding import REVIEWER, Finding
from core.knowledge.source import Source
from core.replies import Entry
from core.review.claims import Claim, Quote, located
from core.review.marks import as_citations, quotes_at
from core.run import Event
from core.text.editing import overlap, span_of
from core.text.sentences import sentences
from core.text.wording import shortened

_LONGEST_QUOTE = 240
_MOST_QUOTES = 3


def carried_over(text: str, earlier: Event | None) -> list[Claim]:
    """A claim for each sentence. One that a revision left alone keeps the receipt that it had."""
    before = earlier.claims if earlier else ()
    settled = {claim.text: claim for claim in before if claim.status in ("backed", "exempt")}
    found = (text[start:end] for start, end in sentences(text))
    return [settled.get(each, Claim(text=each, status="unbacked")) for each in found]


def read_receipts(
    text: str, sources: Sequence[Source], entries: Mapping[int, Entry], earlier: Event | None
) -> tuple[tuple[Claim, ...], list[Finding]]:
    """A `backed` claim's marks exist. The checks still have to hold its figures to them."""
    claims = carried_over(text, earlier)
    findings = []
    for number, (start, _) in enumerate(sentences(text), start=1):
        claim, entry = claims[number - 1], entries.get(number, Entry())
        named = quotes_at(entry.marks, sources)
        quotes = tuple(quote for quote in named if quote)
        if entry.problem:
            claim = claim.but(status="faulty", evidence=quotes)
            findings.append(
                Finding(
                    check=REVIEWER,
                    quote=claim.text,
                    start=start,
                    problem=as_citations(entry.problem),
                    evidence=as_evidence(quotes, sources),
                )
            )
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
    """Such as `Billing says "…"`. Each source has its say before any has a second."""
    names = {source.number: source.name for source in sources}
    firsts = {quote.source: quote for quote in reversed(quotes)}.values()
    chosen = sorted(quotes, key=lambda quote: quote not in firsts)[:_MOST_QUOTES]
    return " ".join(
        f'{names[quote.source]} says "{shortened(" ".join(quote.quote.split()), _LONGEST_QUOTE)}"'
        for quote in quotes
        if quote in chosen
    )


def _objection_to(sentence: str, review: Event) -> Finding | None:
    if not any(claim.text == sentence for claim in review.claims):
        return None
    return next((f for f in review.findings if (f.check, f.quote) == (REVIEWER, sentence)), None)
