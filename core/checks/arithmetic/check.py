"""Wrong calculations, and the places where their results are used."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import count, product
from typing import NamedTuple

from core.checks.arithmetic.chains import Side, chains
from core.checks.arithmetic.conversions import conversions, wrong_conversion
from core.checks.arithmetic.equations import Slip, slip_in
from core.checks.arithmetic.phrases import phrases, slip_of
from core.checks.arithmetic.tokens import ADJUSTS_A_PRICE
from core.checks.draft import Draft
from core.checks.reading.assertions import Sentence, most_figures, own_words, with_lead_in
from core.checks.support.echoes import is_worked_out_alike, may_be_a_sources_unit
from core.checks.support.evidence import evidence_for
from core.finding import Finding
from core.text.figures import Figure, figures, values

_SUPPOSED = re.compile(
    r"\b(?:if|whether|not|says?|writes?|writing|assume|assuming"
    r"|(?<!means )(?<!so )(?<!see )(?<!find )(?<!note )(?<!know )that) $",
    re.I,
)
_IN_COLUMN = re.compile(r"\d[^\n]{0,20}\n *\+ +\Z")
_NEGATIVE = re.compile(r"(?:^|[\s=(])[$€£]?[-−][$€£]?\d")
_MAX_SLIPS = 20
_FOR_THE_REVIEWER = 0.4
_REMEMBERED_RESULTS = 4
_LONGEST_RUN = 1_000
_NEARBY = 2_000
"""In characters: how far from a price a discount or a fee is looked for."""


def applies(draft: Draft) -> bool:
    # Only "there are 60 minutes in an hour" gets by with one figure.
    fewest = 1 if "there" in draft.text.lower() else 2
    return most_figures(draft.text) >= fewest and any(
        any(look(sentence.text))
        for sentence in _sentences(draft.text)
        if figures(sentence.text)
        for look in (chains, conversions, phrases)
    )


def find(draft: Draft) -> Iterator[Finding]:
    sentences = _sentences(draft.text)
    slips: list[Slip] = []
    calculated: set[int] = set()
    worked_out: deque[Fraction] = deque(maxlen=_REMEMBERED_RESULTS)
    given, doubts = values(draft.question), count()
    for sentence in sentences:
        for wrong in filter(None, map(wrong_conversion, conversions(sentence.text))):
            if may_be_a_sources_unit(wrong.quote, draft):
                wrong = wrong.but(grade="doubt", strength=_FOR_THE_REVIEWER, fix=None)
            if not is_worked_out_alike(wrong.quote, draft):
                yield sentence.place(wrong, draft.text)
        for start, end, inputs, results, slip in _calculations(sentence.text, slips):
            calculated.update(range(sentence.start + start, sentence.start + end))
            # Each doubt is weighed against all the figures around it, so only the first ones are.
            is_late = slip and slip.finding.grade == "doubt" and next(doubts) >= _MAX_SLIPS
            if is_late or _SUPPOSED.search(sentence.text, max(0, start - 12), start):
                continue
            slip = slip and _as_far_as_sure(slip, given, worked_out, draft)
            given |= inputs
            if not slip:
                given |= results
                worked_out.extend(results)
                slips[:] = [s for s in slips if s.result and s.result.value not in results]
                continue
            yield sentence.place(slip.finding, draft.text)
            # A figure that also comes from elsewhere may be meant when it turns up again.
            if slip.result and slip.result.value not in given and len(slips) < _MAX_SLIPS:
                slips.append(slip)
    for sentence in sentences if slips else ():
        for figure in figures(sentence.text):
            if sentence.start + figure.start not in calculated and (slip := _origin(figure, slips)):
                yield sentence.place(_repeated(figure, slip, draft), draft.text)


class _Calculation(NamedTuple):
    start: int
    end: int
    inputs: set[Fraction]
    results: set[Fraction]
    slip: Slip | None


def _calculations(sentence: str, slips: list[Slip]) -> Iterator[_Calculation]:
    for chain in chains(sentence):
        inputs, results = ({each.value for each in side.figures} for side in (chain[0], chain[-1]))
        slip = _carried_on(chain, sentence, slips) or slip_in(chain, sentence)
        yield _Calculation(chain[0].start, chain[-1].end, inputs, results, slip)
    for phrase in phrases(sentence):
        results = {phrase.result.value}
        inputs = values(phrase.working)
        yield _Calculation(phrase.start, phrase.end, inputs, results, slip_of(phrase, sentence))


def _sentences(text: str) -> list[Sentence]:
    """A line that begins with "=" goes on from the one before, unless that is one of a column."""
    joined: list[Sentence] = []
    for sentence in own_words(text):
        if _IN_COLUMN.search(text, max(0, sentence.start - 40), sentence.start):
            continue
        goes_on = joined and sentence.text.startswith(("=", "≈"))
        is_listed = goes_on and text.endswith("- ", 0, joined[-1].start)
        if goes_on and not is_listed and len(joined[-1].text) < _LONGEST_RUN:
            both = with_lead_in([joined[-1], sentence], text)
            joined[len(joined) - (both != sentence) :] = [both]
        else:
            joined.append(sentence)
    return joined


def _turns_negative(finding: Finding, draft: Draft) -> bool:
    """Whether the fix would bring in the only negative number, which suggests a wrong input."""
    before, after = (len(_NEGATIVE.findall(text)) for text in (finding.quote, finding.fix or ""))
    return after > before and not _NEGATIVE.search(f"{draft.question} {draft.text}")


def _as_far_as_sure(
    slip: Slip, given: set[Fraction], worked_out: Iterable[Fraction], draft: Draft
) -> Slip | None:
    if is_worked_out_alike(slip.finding.quote, draft) or _is_adjusted(slip, draft):
        return None
    is_unsure = slip.finding.fix is not None and _may_be_a_typo(slip, given, worked_out, draft)
    return Slip(slip.finding.but(fix=None)) if is_unsure else slip


def _is_adjusted(slip: Slip, draft: Draft) -> bool:
    """Whether a price in words has a discount or a fee in it that another sentence names."""
    if slip.finding.grade == "error" or not (result := slip.result) or not result.currency:
        return False
    before, _, after = draft.text.partition(slip.finding.quote)
    around = f"{before[-_NEARBY:]} {after[:_NEARBY]}".replace(slip.finding.quote, " ")
    elsewhere = f"{draft.question[-_NEARBY:]} {around}"
    rates = (f for line in evidence_for(draft).lines for f in line.figures if f.percent)
    names_a_fee = ADJUSTS_A_PRICE.search(elsewhere)
    changes = (
        slip.right * figure.value / 100 if figure.percent else figure.value
        for figure in (*figures(elsewhere), *rates)
        if figure.percent or (figure.currency and names_a_fee)
    )
    return any(result.rounds(slip.right + sign * change) for change in changes for sign in (1, -1))


def _may_be_a_typo(
    slip: Slip, given: set[Fraction], worked_out: Iterable[Fraction], draft: Draft
) -> bool:
    """Whether the result may be the right part, and an input the wrong one.

    So it is where a source gives the result, or an earlier result in place of a figure that comes
    from nowhere makes the calculation hold.
    """
    if _turns_negative(slip.finding, draft):
        return True
    if not (result := slip.result):
        return False
    stated = rf"(?<![\d.,]){re.escape(result.text)}(?![.,]?\d)"
    holders = (source.text for source in draft.sources if result.text in source.text)
    if len(result.text) > 2 and any(re.search(stated, text) for text in holders):
        return True
    quote = slip.finding.quote
    new = [figure for figure in figures(quote)[:-1] if figure.value not in given]
    for figure, value in product(new[:_REMEMBERED_RESULTS], worked_out):
        tried = quote[: figure.start] + figure.rewritten(value) + quote[figure.end :]
        if any(not slip_in(chain, tried) for chain in chains(tried)):
            return True
    return False


def _origin(figure: Figure, slips: list[Slip]) -> Slip | None:
    for slip in slips:
        wrong = slip.result
        if wrong and (wrong.value, wrong.percent) == (figure.value, figure.percent):
            clashes = wrong.currency and figure.unit
            return None if clashes or figure.in_words else slip
    return None


def _is_surely(figure: Figure, slip: Slip) -> bool:
    """Whether the figure is the wrong result itself, and not a small number that equals it."""
    if not (wrong := slip.result):
        return False
    if wrong.currency or figure.currency or wrong.percent:
        return wrong.currency == figure.currency or not figure.noun
    return wrong.noun == figure.noun != "" or (len(figure.digits) > 2 and not figure.is_year)


def _carried_on(chain: list[Side], sentence: str, slips: list[Slip]) -> Slip | None:
    """The calculation done again with the right inputs, if it starts from a wrong result."""
    first, last = chain[0], chain[-1]
    fixed, cause = sentence[first.start : first.end], None
    for figure in reversed(first.figures):
        if (slip := _origin(figure, slips)) and _is_surely(figure, slip):
            start, end = figure.start - first.start, figure.end - first.start
            fixed, cause = fixed[:start] + figure.rewritten(slip.right) + fixed[end:], slip
    if not cause or not last.is_result:
        return None
    result = last.figures[0]
    fixed += sentence[first.end : chain[1].start] + sentence[last.start : result.end]
    again = next((slip_in(sides, fixed) for sides in chains(fixed)), None)
    finding = Finding(
        check="arithmetic",
        quote=sentence[first.start : result.end],
        start=first.start,
        problem="This calculation starts from a wrong result.",
        evidence=cause.finding.evidence,
        fix=again.finding.fix if again else fixed,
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
