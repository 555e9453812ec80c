"""Figures that no source gives, or that the matching source gives otherwise."""

import re
from collections.abc import Iterator, Sequence

from core.checks.draft import Draft
from core.checks.facts.known import Known, follows, kind, with_ranges
from core.checks.facts.rivals import Rival, is_about_another, rival
from core.checks.reading.assertions import Sentence
from core.checks.reading.figures import Figure
from core.checks.support.evidence import Line, evidence_for
from core.checks.support.vocabulary import words
from core.finding import Finding

_MOST_FIGURES = 150
_MOST_HOLDERS = 20
_LARGEST_COUNT = 10
_LARGEST_IN_WORDS = 100
_LABEL = re.compile(
    r"\b(?:passages?|sources?|documents?|steps?|options?|methods?|parts?|points?|items?|tips?)"
    r" #?(?:\d+(?:,|,? and|,? &| or) )*$",
    re.I,
)
_ROUGHLY = re.compile(
    r"(?:\b(?:about|around|roughly|approx\w*\.?|nearly|almost|over|under|than|some|etwa|rund) "
    r"|[~≈约] ?)$",
    re.I,
)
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


def find(draft: Draft, claims: Sequence[Sentence]) -> Iterator[Finding]:
    ledger = _Ledger(draft)
    stated = [(claim, figure) for claim in claims for figure in with_ranges(claim.text)]
    for claim, figure in stated[:_MOST_FIGURES]:
        if _is_no_fact(figure, claim.text):
            continue
        if finding := ledger.judge(figure, claim.text):
            yield claim.place(finding, draft.text)
        else:
            ledger.given.append(figure)


class _Ledger:
    """What a figure may rest on, as the draft goes along."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._evidence = draft, evidence_for(draft)
        same = self._evidence.same_language
        texts = [line.text for line in self._evidence.lines]
        self._sourced = Known(texts, same_language=same)
        self._asked = Known([draft.question], same_language=same)
        self.given = list(with_ranges(draft.question)[-_MOST_FIGURES:])
        self._kinds_asked = set(map(kind, self.given))

    def judge(self, figure: Figure, claim: str) -> Finding | None:
        before = claim[max(0, figure.start - 20) : figure.start]
        if _RESULT.search(before):  # the check of arithmetic has the last word
            return None
        roughly = bool(_ROUGHLY.search(before))
        other = self._rival(figure, claim)
        if self._sourced.holds(figure, roughly=roughly):
            return self._mixed_up(figure, claim, other) if other and other.is_clear else None
        if self._asked.holds(figure, roughly=roughly):
            return self._echoed(figure, claim, other)
        if any((f.value, kind(f)) == (figure.value, kind(figure)) for f in self.given):
            return None
        near = [f for line in self._evidence.nearest(words(claim)) for f in line.figures]
        if follows(figure, self.given, near[::-1]) and (
            not (other and other.is_clear) or _COMPUTED.search(claim) or self._is_asked_sum(figure)
        ):
            return None
        if other and other.is_clear and not _EXAMPLE.search(claim) and not _OPERAND.search(claim):
            is_safe = not self._is_asked_sum(figure) and not _COMPUTED.search(claim)
            return _contradicted(figure, claim, other, strength=0.9, is_safe=is_safe)
        return _doubt(figure, claim, "No source gives this figure.").but(
            evidence=other.line.as_evidence if other else "",
            strength=self._strength(figure, claim),
        )

    def _is_asked_sum(self, figure: Figure) -> bool:
        """A price for the asker's 12 seats isn't the source's price for one."""
        return bool(self._kinds_asked - {kind(figure)})

    def _rival(self, figure: Figure, claim: str) -> Rival[Figure] | None:
        stated = {(f.value, kind(f)) for f in with_ranges(claim)[:_MOST_FIGURES]}

        def offered(line: Line) -> list[Figure]:
            alike = [f for f in with_ranges(line.text) if _can_replace(f, figure)]
            if any(f.value == figure.value and kind(f) == kind(figure) for f in alike):
                return [figure]
            return list({f.value: f for f in alike if (f.value, kind(f)) not in stated}.values())

        other = rival(_without(figure, claim), self._evidence, offered)
        return other if other and other.value is not figure else None

    def _mixed_up(self, figure: Figure, claim: str, other: Rival[Figure]) -> Finding | None:
        """The sources have the figure, but perhaps for something else."""
        if Known([other.line.text], same_language=True).holds(figure, roughly=True):
            return None
        lines = self._evidence.lines_with.get(figure.value, [])[:_MOST_HOLDERS]
        holders = [
            line
            for line in lines
            if any(
                f.value == figure.value and kind(f) == kind(figure) for f in with_ranges(line.text)
            )
        ]
        subject = set(words(_without(figure, claim)))
        is_sure = subject <= other.line.words and bool(lines)
        is_sure = is_sure and all(is_about_another(claim, line) for line in holders)
        return _contradicted(figure, claim, other, 0.8 if is_sure else 0.25, is_safe=is_sure)

    def _echoed(self, figure: Figure, claim: str, other: Rival[Figure] | None) -> Finding | None:
        """Only the question has the figure. That is fine, unless it is passed off as a rule."""
        if _THEIR_OWN.search(claim) or _EXAMPLE.search(claim):
            return None
        if other and other.is_clear:
            is_sure = not self._draft.question_is_evidence
            return _contradicted(figure, claim, other, 0.7 if is_sure else 0.4, is_safe=False)
        if self._draft.question_is_evidence:
            return None
        return _doubt(figure, claim, "Only the customer gave this figure.").but(strength=0.35)

    def _strength(self, figure: Figure, claim: str) -> float:
        is_measured = figure.unit or figure.currency or figure.percent
        if not is_measured and figure.value <= _LARGEST_COUNT:
            return 0.15
        is_spoken = figure.unit.dimension == "time" if figure.unit else not is_measured
        is_translated = (
            is_spoken and figure.value <= _LARGEST_IN_WORDS and not self._evidence.same_language
        )
        is_constant = _OPERAND.search(claim) and not figure.currency
        if is_translated or is_constant or _EXAMPLE.search(claim[: figure.end]):
            return 0.35
        return 0.75 if is_measured else 0.6


def _is_no_fact(figure: Figure, claim: str) -> bool:
    if figure.in_words and figure.value <= 1 and not figure.unit:
        return True
    return bool(_LABEL.search(claim[max(0, figure.start - 40) : figure.start]))


def _without(figure: Figure, claim: str) -> str:
    return f"{claim[: figure.start]} {claim[figure.label_end :]}"


def _can_replace(other: Figure, figure: Figure) -> bool:
    if other.unit and figure.unit:
        return other.unit.dimension == figure.unit.dimension
    return kind(other) == kind(figure)


def _doubt(figure: Figure, claim: str, problem: str) -> Finding:
    quote = claim[figure.start : figure.label_end]
    return Finding(check="facts", quote=quote, start=figure.start, problem=problem)


def _contradicted(
    figure: Figure, claim: str, other: Rival[Figure], strength: float, *, is_safe: bool
) -> Finding:
    right = other.value
    if right.unit == figure.unit:
        fix = right.text + claim[figure.end : figure.label_end]
    else:
        fix = other.line.text[right.start : right.label_end]
    return _doubt(figure, claim, "The source gives another figure.").but(
        evidence=other.line.as_evidence, fix=fix if is_safe else None, strength=strength
    )
