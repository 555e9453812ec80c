"""Figures that no source gives, or that the matching source gives otherwise."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from core.checks.facts import rivals
from core.checks.facts.known import (
    Known,
    follows,
    is_same,
    known_in,
    not_among,
    ranges,
    with_ranges,
)
from core.checks.facts.lists import counts_a_list
from core.checks.facts.rates import comes_to
from core.checks.facts.rivals import Rival
from core.checks.reading.assertions import Sentence, sentence_at
from core.checks.reading.clauses import clauses
from core.checks.support.evidence import Evidence, Line
from core.checks.support.language import ENGLISH
from core.checks.support.vocabulary import words
from core.finding import Finding
from core.text.figures import HEDGE, Figure
from core.text.units import factors

_MOST_FIGURES = 150
_MOST_HOLDERS = 20
_MOST_IN_A_SUM = 8
_LONGEST_QUESTION = 500
_LARGEST_COUNT = 10
_LARGEST_IN_WORDS = 100
_LABEL = re.compile(
    r"\b(?:passages?|sources?|documents?|steps?|options?|methods?|parts?|points?|items?|tips?)"
    r" #?(?:\d+(?:,|,? and|,? &| or) )*$",
    re.I,
)
_ROUGHLY = re.compile(rf"(?:\b(?:{HEDGE}|over|under|than|some|etwa|rund) |[~≈约] ?)$", re.I)
_RESULT = re.compile(r"(?:[=≈]|\bequals) *$")
_OPERAND = re.compile(r"\d[^=≈]{0,12}[-+×x*/÷][^=≈]{1,40}[=≈]")
_EXAMPLE = re.compile(
    r"\b(?:for (?:example|instance)|e\.g\.|say,|if you (?:have|had|buy|need|add) \d"
    r"|z\. ?B\.)|例如|比如",
    re.I,
)
_COMPUTED = re.compile(
    r"\b(?:total\w*|together|combined|sum|in all|difference|more|less|longer|left|remain\w*|extra"
    r"|sav(?:e|es|ing)|so|insgesamt)\b|共",
    re.I,
)
_THEIR_OWN = re.compile(
    r"\b(?:ago|since|already|you(?:['’]ve| have| were)? (?:\w+ed|paid|bought|sent|made|said)"
    r"|your (?:\w+ )?(?:order|invoice|ticket|purchase|payment)|not|cannot|only|unfortunately)\b"
    r"|n['’]t\b",
    re.I,
)


def find(evidence: Evidence, statements: Sequence[Sentence]) -> Iterator[Finding]:
    ledger = _Ledger(evidence)
    for statement, figure, sentence in _stated(statements, evidence.draft.text):
        if finding := ledger.fault_in(figure, statement.text, sentence):
            yield statement.place(finding, evidence.draft.text)
        else:
            ledger.given.append(figure)


def beyond(receipt: Evidence, statement: Sentence, worked_out: list[Figure]) -> Iterator[Finding]:
    """The amounts that neither the receipt nor the asker gives, and that don't follow from those.

    `worked_out` has the results of earlier sentences, and gains this one's.
    """
    ledger, draft = _Ledger(receipt), receipt.draft.text
    ledger.given += worked_out[-_MOST_FIGURES:]
    for _, figure, sentence in _stated([statement], draft):
        if ledger.sourced.holds(figure):
            ledger.given.append(figure)
        elif not (finding := ledger.fault_in(figure, statement.text, sentence)):
            ledger.given.append(figure)
            worked_out.append(figure)
        elif _must_be_in(receipt, figure):
            is_invented = figure.currency and not ledger.asked.holds(figure)
            yield statement.place(_standing(finding) if is_invented else finding, draft)
        elif _differs_from(receipt, figure, statement.text) and not ledger.asked.holds(figure):
            yield statement.place(_standing(finding), draft)


def _standing(finding: Finding) -> Finding:
    return finding.but(strength=max(finding.strength, 0.6))


def _stated(statements: Sequence[Sentence], draft: str) -> Iterator[tuple[Sentence, Figure, str]]:
    """Each figure that is a fact, with its statement and the whole sentence of that statement."""
    stated = ((each, figure) for each in statements for figure in with_ranges(each.text))
    for each, figure in islice(stated, _MOST_FIGURES):
        if not _is_no_fact(figure, each.text) and not counts_a_list(figure, each.text, draft):
            yield each, figure, sentence_at(draft, each.start)


def _must_be_in(receipt: Evidence, figure: Figure) -> bool:
    """Whether the receipt must hold it. Bare counts and translated time spans are exempt."""
    if figure.unit and figure.unit.dimension == "time" and not receipt.same_language:
        return False
    return bool(figure.is_measured or figure.period or figure.is_year)


def _differs_from(receipt: Evidence, figure: Figure, text: str) -> bool:
    """Whether the receipt has another number in its place.

    Units are read in English only, so in other languages any other number may be that one.
    """
    if figure.in_words or _OPERAND.search(text):
        return False
    stated = {own.value for own in with_ranges(text)}
    others = [f for line in receipt.lines for f in line.figures if f.value not in stated]
    if receipt.language == ENGLISH and receipt.same_language:
        return any(other.noun == figure.noun != "" and not other.in_words for other in others)
    return bool(others) and not any(_may_be_converted(figure, other) for other in others)


def _may_be_converted(one: Figure, other: Figure) -> bool:
    """Whether one may be the other in another unit, such as "2 semanas" and 14 days."""
    pairs = ((a, b, a.unit) for a, b in ((one, other), (other, one)) if a.unit)
    return any(b.value == a.value * factor for a, b, unit in pairs for factor in factors(unit))


class _Ledger:
    """The figures known so far: from the sources, the question and earlier sentences."""

    def __init__(self, evidence: Evidence) -> None:
        self._draft, self._evidence = evidence.draft, evidence
        self.given = list(with_ranges(self._draft.question)[-_MOST_FIGURES:])
        self._kinds_asked = {figure.kind for figure in self.given}

    @cached_property
    def sourced(self) -> Known:
        return known_in(self._evidence.text, same_language=self._evidence.same_language)

    @cached_property
    def asked(self) -> Known:
        return known_in(self._draft.question, same_language=self._evidence.same_language)

    def fault_in(self, figure: Figure, text: str, sentence: str) -> Finding | None:
        """`text` is the statement, and `sentence` also has the clauses that assert nothing."""
        before = text[max(0, figure.start - 20) : figure.start]
        if _RESULT.search(before):  # the check of arithmetic has the last word
            return None
        roughly = bool(_ROUGHLY.search(before))
        other = self._rival(figure, text)
        clear = other if other and other.is_clear else None
        is_sourced = self.sourced.holds(figure, roughly=roughly)
        if (is_sourced and not clear) or self._is_worked_out(figure, text, sentence, clear):
            return None
        is_safe = clear is not None and self._may_fix(figure, sentence, clear)
        if clear and self._has_another_period(figure, clear):
            finding = _contradicted(figure, text, clear, rivals.CLEAR_CONTRADICTION, is_safe=False)
            return finding.but(problem=rivals.ANOTHER_PERIOD)
        if clear and is_sourced:
            return self._mixed_up(figure, text, clear, is_safe=is_safe)
        if self.asked.holds(figure, roughly=roughly):
            return self._echoed(figure, text, clear)
        if any(is_same(f, figure) for f in self.given):
            return None
        near = [f for line in self._evidence.nearest(words(text)) for f in line.figures]
        unclaimed = [f for f in with_ranges(sentence) if f.text not in text]
        # It may be a total for a quantity in the question, such as 12 seats.
        is_computed = _COMPUTED.search(text) or self._kinds_asked - {figure.kind}
        if (not clear or is_computed) and follows(figure, self.given + unclaimed, near[::-1]):
            return None
        if clear and not _EXAMPLE.search(text) and not _OPERAND.search(text):
            is_safe = is_safe and not is_computed
            return _contradicted(figure, text, clear, rivals.CLEAR_CONTRADICTION, is_safe=is_safe)
        return _doubt(figure, text, "No source gives this figure.").but(
            evidence=other.line.as_evidence if other else "",
            strength=self._strength(figure, text),
        )

    def _is_worked_out(
        self, figure: Figure, text: str, sentence: str, clear: Rival[Figure] | None
    ) -> bool:
        """Whether it follows from a source's rate, or is the count by which a price does."""
        own = with_ranges(sentence)[:_MOST_IN_A_SUM]
        stated = [*own, *with_ranges(self._draft.question)[-_MOST_IN_A_SUM:]]
        context = f"{sentence} {self._draft.question[-_LONGEST_QUESTION:]}"
        nearest = self._evidence.nearest(words(text) or self._evidence.asked)

        def leads_to(result: Figure, lines: list[Line], given: list[Figure]) -> bool:
            return any(comes_to(result, line, given, context, self._evidence) for line in lines)

        if leads_to(figure, [clear.line] if clear else nearest, stated):
            return True
        others = [f for f in stated if not is_same(f, figure)]
        return (figure.is_count and len(others) < len(stated)) and any(
            leads_to(price, nearest, stated) and not leads_to(price, nearest, others)
            for price in own
            if price.currency
        )

    def _may_fix(self, figure: Figure, sentence: str, clear: Rival[Figure]) -> bool:
        """Whether the rival is safe to copy: not if the question may be about a discount."""
        if not figure.is_measured and figure.value <= _LARGEST_COUNT:
            return False  # the draft and the source may well count different things
        lines = self._evidence.nearest(self._evidence.asked - clear.line.words)
        if figure.currency and any(f.percent for line in lines for f in line.figures):
            return False
        return rivals.can_be_copied(sentence, figure, clear)

    def _has_another_period(self, figure: Figure, clear: Rival[Figure]) -> bool:
        right = clear.value
        if right.amount != figure.amount:
            return False
        lines = self._evidence.lines_with.get(figure.value, [])[:_MOST_HOLDERS]
        return not any(is_same(f, figure) and f.period for line in lines for f in line.figures)

    def _rival(self, figure: Figure, text: str) -> Rival[Figure] | None:
        stated = with_ranges(text)[:_MOST_FIGURES]

        def offered(line: Line) -> list[Figure]:
            alike = [f for f in with_ranges(line.text) if _can_replace(f, figure)]
            if any(is_same(f, figure) for f in alike):
                return [figure]
            for low, high in ranges(line.text):
                # To a figure outside it, a range is one rival.
                is_outside = not low.value <= figure.value <= high.value
                if low in alike and high in alike and figure.unit == high.unit and is_outside:
                    alike.remove(low)
            return list({f.value: f for f in not_among(alike, stated)}.values())

        other = rivals.rival(_without(figure, text), self._evidence, offered)
        return other if other and other.value is not figure else None

    def _mixed_up(
        self, figure: Figure, text: str, other: Rival[Figure], *, is_safe: bool
    ) -> Finding | None:
        """The sources have the figure, but perhaps for something else."""
        if known_in(other.line.text, same_language=True).holds(figure, roughly=True):
            return None
        lines = self._evidence.lines_with.get(figure.value, [])[:_MOST_HOLDERS]
        holders = [ln for ln in lines if any(is_same(f, figure) for f in with_ranges(ln.text))]
        subject = set(words(_without(figure, text)))
        is_restated = subject <= other.line.words and bool(lines)
        is_sure = is_restated and all(rivals.is_about_another(text, line) for line in holders)
        is_elsewhere = is_restated and not any(
            line.source == other.line.source or subject & rivals.with_heading(line)
            for line in holders
        )
        strength = 0.8 if is_sure or is_elsewhere else 0.25
        return _contradicted(figure, text, other, strength, is_safe=is_sure and is_safe)

    def _echoed(self, figure: Figure, text: str, clear: Rival[Figure] | None) -> Finding | None:
        """Only the question has the figure. That is fine, unless it is passed off as a rule."""
        if clear and _is_passed_off(figure, text, clear):
            # Offer no fix: changing only the figure would leave a wrong "Yes" in front of it.
            return _contradicted(figure, text, clear, 0.8, is_safe=False)
        if _THEIR_OWN.search(text) or _EXAMPLE.search(text):
            return None
        if clear:
            is_sure = not self._draft.question_is_evidence
            return _contradicted(figure, text, clear, 0.7 if is_sure else 0.4, is_safe=False)
        if self._draft.question_is_evidence:
            return None
        return _doubt(figure, text, "Only the customer gave this figure.").but(strength=0.35)

    def _strength(self, figure: Figure, text: str) -> float:
        if not figure.is_measured and figure.value <= _LARGEST_COUNT:
            return 0.15
        is_spoken = figure.unit.dimension == "time" if figure.unit else not figure.is_measured
        may_be_in_words = is_spoken and figure.value <= _LARGEST_IN_WORDS
        is_translated = may_be_in_words and not self._evidence.same_language
        is_constant = _OPERAND.search(text) and not figure.currency
        if is_translated or is_constant or _EXAMPLE.search(text[: figure.end]):
            return 0.35
        return 0.75 if figure.is_measured else 0.6


def _is_no_fact(figure: Figure, text: str) -> bool:
    if figure.in_words and figure.value <= 1 and not figure.unit:
        return True
    return bool(_LABEL.search(text[max(0, figure.start - 40) : figure.start]))


def _is_passed_off(figure: Figure, text: str, other: Rival[Figure]) -> bool:
    """Whether the figure's clause states the source's rule, with this figure in it."""
    clause = next((text[span] for span in clauses(text) if figure.start < span.stop), text)
    if len(words(clause)) <= 2:
        clause = text
    is_excused = _THEIR_OWN.search(clause) or _EXAMPLE.search(text)
    if is_excused or rivals.is_allowed(clause, figure, other):
        return False
    return rivals.restates(clause, figure, other)


def _without(figure: Figure, text: str) -> str:
    return f"{text[: figure.start]} {text[figure.label_end :]}"


def _can_replace(other: Figure, figure: Figure) -> bool:
    if other.unit and figure.unit:
        return other.unit.dimension == figure.unit.dimension
    return other.kind == figure.kind


def _doubt(figure: Figure, text: str, problem: str) -> Finding:
    quote = text[figure.start : figure.label_end]
    return Finding(check="facts", quote=quote, start=figure.start, problem=problem)


def _contradicted(
    figure: Figure, text: str, other: Rival[Figure], strength: float, *, is_safe: bool
) -> Finding:
    right = other.value
    if right.unit == figure.unit:
        fix = right.text + text[figure.end : figure.label_end]
    else:
        fix = other.line.text[right.start : right.label_end]
    return _doubt(figure, text, rivals.ANOTHER_FIGURE).but(
        evidence=other.line.as_evidence, fix=fix if is_safe else None, strength=strength
    )
