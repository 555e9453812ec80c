"""Citations of a source that doesn't exist, or that doesn't say what the sentence says."""

import re
from collections.abc import Iterator

from core.checks.draft import Draft
from core.checks.reading.assertions import Sentence, prose
from core.checks.support.evidence import Evidence, evidence_for
from core.checks.support.statements import without_receipt
from core.checks.support.vocabulary import weight, words
from core.finding import Finding
from core.review.claims import located
from core.text.citations import Citation, citation_runs, citations, marks_for
from core.text.figures import figures
from core.text.wording import counted

_FOOTNOTE = re.compile(r"^[ \t>*-]*\[(\d{1,3})\]:? \S", re.M)
_LEADS_IN = re.compile(r"\b(?:and|but|while|whereas|according to|per|source) +$", re.I)
_MOST_CITATIONS = 200
_FEWEST_WORDS = 3
_CLEARLY_SUPPORTS = 0.75
_HARDLY_SUPPORTS = 0.25


def applies(draft: Draft) -> bool:
    return bool(citations(draft.text))


def find(draft: Draft) -> Iterator[Finding]:
    numbers = {source.number for source in draft.sources}
    # A person's text may bring footnotes of its own.
    footnotes = set() if numbers else set(map(int, _FOOTNOTE.findall(draft.text)))
    for mark, text in _cited_words(draft):
        if missing := [n for n in mark.numbers if n not in numbers | footnotes]:
            yield _missing(mark, missing, text, draft)
        elif numbers and text and evidence_for(draft).same_language:
            yield from _misplaced(mark, text, draft)


def _cited_words(draft: Draft) -> Iterator[tuple[Citation, str]]:
    """Each run of citations, with the words that it vouches for unless they have a receipt."""
    runs = citation_runs(draft.text)[:_MOST_CITATIONS]
    asserted = {statement.end for statement in without_receipt(draft)}
    sentences = [sentence for sentence in prose(draft.text) if sentence.end in asserted]
    for run in runs:
        around = next((s for s in sentences if s.start <= run.start < s.end), None)
        yield run, _vouched_for(run, runs, around) if around else ""


def _vouched_for(run: Citation, runs: list[Citation], sentence: Sentence) -> str:
    """The words since the citation before, or those that follow "According to [1],"."""
    start = max([sentence.start, *(other.end for other in runs if other.end <= run.start)])
    end = min([sentence.end, *(other.start for other in runs if other.start >= run.end)])
    before = sentence.text[start - sentence.start : run.start - sentence.start]
    if words(before) and not _LEADS_IN.search(before):
        return before
    return sentence.text[run.end - sentence.start : end - sentence.start]


def _missing(mark: Citation, missing: list[int], text: str, draft: Draft) -> Finding:
    kept = [number for number in mark.numbers if number not in missing]
    if not kept and (right := _only_supporter(text, evidence_for(draft))):
        kept = [right]
    for (start, end), around in located(draft.claims, draft.text):
        if not kept and start <= mark.start < end and around.status == "backed":
            kept = [quote.source for quote in around.evidence]
    start, end = mark.start, mark.end
    if not kept and draft.text[:start].endswith(" "):
        start -= 1
    count = len(draft.sources)
    return Finding(
        check="citations",
        quote=draft.text[start:end],
        start=start,
        problem=f"There is no source {marks_for(missing)}.",
        evidence=f"The answer has {counted(count, 'source') if count else 'no sources'}.",
        fix=marks_for(kept),
        grade="error",
    )


def _misplaced(mark: Citation, text: str, draft: Draft) -> Iterator[Finding]:
    evidence, own = evidence_for(draft), set(words(text))
    stated = {f.value for f in figures(text) if not f.in_words}
    if not own or weight(own) + len(stated) < _FEWEST_WORDS:
        return
    cited = [source for source in draft.sources if source.number in mark.numbers]
    share = len(own & set().union(*(evidence.words_of[s.number] for s in cited))) / len(own)
    held = set().union(*(evidence.values_of[source.number] for source in cited))
    doubt = Finding(
        check="citations",
        quote=draft.text[mark.start : mark.end],
        start=mark.start,
        problem="The cited source doesn't seem to say this.",
    )
    right = _only_supporter(text, evidence)
    if right and right not in mark.numbers:
        line = max(
            (line for line in evidence.lines if line.source.number == right),
            key=lambda line: len(line.words & own),
        )
        has_its_figure = bool((stated - held) & {f.value for f in line.figures})
        if has_its_figure or (share <= 0.5 and len(own & line.words) > share * len(own) + 1):
            yield doubt.but(evidence=line.as_evidence, fix=marks_for([right]), strength=0.8)
    elif share <= _HARDLY_SUPPORTS and not stated & held:
        names = " or ".join(source.name for source in cited)
        found = f"{'Few' if share else 'None'} of the sentence's words are in {names}."
        yield doubt.but(evidence=found, strength=0.4 if share else 0.6)


def _only_supporter(text: str, evidence: Evidence) -> int | None:
    """The number of the one source that has the text's figures and nearly all its words."""
    own = set(words(text))
    stated = {figure.value for figure in figures(text) if not figure.in_words}
    supporters = [
        number
        for number, held in evidence.words_of.items()
        if len(own) > 1
        and len(own & held) >= _CLEARLY_SUPPORTS * len(own)
        and stated <= evidence.values_of[number]
    ]
    return supporters[0] if len(supporters) == 1 else None
