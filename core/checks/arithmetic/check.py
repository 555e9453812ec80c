"""Wrong calculations, and the places where their results are used."""

import re
from collections.abc import Iterator

from core.checks.arithmetic.chains import Side, chains
from core.checks.arithmetic.conversions import wrong_conversions
from core.checks.arithmetic.equations import Slip, slip_in
from core.checks.draft import Draft
from core.checks.reading.assertions import own_words
from core.checks.reading.figures import Figure, figures
from core.finding import Finding

_SUPPOSED = re.compile(r"\b(?:if|whether|not|that|says?|writes?|writing|assume|assuming) $", re.I)
_MAX_SLIPS = 20


def applies(draft: Draft) -> bool:
    return bool(figures(draft.text))


def find(draft: Draft) -> Iterator[Finding]:
    sentences = own_words(draft.text)
    slips: list[Slip] = []
    calculated: set[int] = set()
    given = {figure.value for figure in figures(draft.question)}
    for sentence in sentences:
        for conversion in wrong_conversions(sentence.text):
            yield sentence.place(conversion, draft.text)
        for chain in chains(sentence.text):
            calculated.update(
                range(sentence.start + chain[0].start, sentence.start + chain[-1].end)
            )
            if _SUPPOSED.search(sentence.text[: chain[0].start][-12:]) or len(slips) >= _MAX_SLIPS:
                continue
            slip = _carried_on(chain, sentence.text, slips) or slip_in(chain, sentence.text)
            given.update(figure.value for figure in chain[0].figures)
            if not slip:
                results = {figure.value for figure in chain[-1].figures}
                given |= results
                slips = [s for s in slips if s.result and s.result.value not in results]
                continue
            yield sentence.place(slip.finding, draft.text)
            # A figure that also comes from elsewhere may be meant when it turns up again.
            if slip.result and slip.result.value not in given:
                slips.append(slip)
    for sentence in sentences if slips else ():
        for figure in figures(sentence.text):
            if sentence.start + figure.start not in calculated and (slip := _origin(figure, slips)):
                yield sentence.place(_repeated(figure, slip, draft), draft.text)


def _origin(figure: Figure, slips: list[Slip]) -> Slip | None:
    for slip in slips:
        wrong = slip.result
        if wrong and (wrong.value, wrong.percent) == (figure.value, figure.percent):
            clashes = wrong.currency and figure.unit
            return None if clashes or figure.in_words else slip
    return None


def _is_surely(figure: Figure, slip: Slip) -> bool:
    """Whether the figure is the wrong result itself, and not a small number that equals it."""
    wrong = slip.result
    if not wrong:
        return False
    if wrong.currency or figure.currency or wrong.percent:
        return wrong.currency == figure.currency or not figure.noun
    return wrong.noun == figure.noun != "" or (len(figure.digits) > 2 and not figure.is_year)


def _carried_on(chain: list[Side], sentence: str, slips: list[Slip]) -> Slip | None:
    """The calculation done again with the right inputs, if it starts from a wrong result."""
    first, last = chain[0], chain[-1]
    mended, cause = sentence[first.start : first.end], None
    for figure in reversed(first.figures):
        if (slip := _origin(figure, slips)) and _is_surely(figure, slip):
            start, end = figure.start - first.start, figure.end - first.start
            mended, cause = mended[:start] + figure.rewritten(slip.right) + mended[end:], slip
    if not cause or not last.is_result:
        return None
    result = last.figures[0]
    mended += sentence[first.end : chain[1].start] + sentence[last.start : result.end]
    again = next((slip_in(sides, mended) for sides in chains(mended)), None)
    finding = Finding(
        check="arithmetic",
        quote=sentence[first.start : result.end],
        start=first.start,
        problem="This calculation starts from a wrong result.",
        evidence=cause.finding.evidence,
        fix=again.finding.fix if again else mended,
        strength=0.9,
    )
    return again._replace(finding=finding) if again else Slip(finding)


def _repeated(figure: Figure, slip: Slip, draft: Draft) -> Finding:
    sure = _is_surely(figure, slip) and not any(figure.text in s.text for s in draft.sources)
    return Finding(
        check="arithmetic",
        quote=figure.text,
        start=figure.start,
        problem=f"This {'repeats' if sure else 'may repeat'} the result of a wrong calculation.",
        evidence=slip.finding.evidence,
        fix=figure.rewritten(slip.right) if sure else None,
        strength=0.9 if sure else 0.5,
    )
