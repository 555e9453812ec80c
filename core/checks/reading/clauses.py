"""The clauses of a sentence that its writer only asks, supposes, reports or calls wrong."""

import re
from collections.abc import Iterator, Sequence

from core.text.dates import has_digit
from core.text.sentences import HIDDEN

_BREAK = re.compile(
    r"(?:,(?! \d{4}\b)|[;:]| [-–]) |[—，；]"
    r"| (?=(?:but|because|when|unless|(?:even|as) if)\b)|(?<!even)(?<!what)(?<!\bas) (?=if\b)",
    re.I,
)
_TURN = re.compile(r"\W*(?:but|however|whereas|in fact|actually)\b", re.I)
_ASKS = re.compile(
    r"\W*(?:(?:and|so|but|or) )?(?:(?:would|will|shall|should|can|could|may|do|does|did|is|are|was"
    r"|were|has|have|what|how|why|who|where|want|anything)\b|(?:which|when)\b[^,]*\?)",
    re.I,
)
_ASKS_IF_TRUE = re.compile(r"n['’]t (?:it|they)\W*$|\b(?:right|correct|true)\W*$", re.I)
_CONDITION = re.compile(r"\W*(?:(?:and|but|so|even|as) )?(?:if|when|unless)\b", re.I)
_SUPPOSES = re.compile(
    r"(?:^\W*|\b(?:let['’]s|let us|now|just|we|and|but|so) )(?:suppos(?:e|ing)|imagine|pretend)\b"
    r"|\b(?:hypothetical(?:ly)?|what if)\b|\bif (?:\w+ ){0,4}were \W?\d",
    re.I,
)
_UNREAL = re.compile(r"\b(?:(?:even|as) if|if (?:\w+ ){0,4}were)\b", re.I)
_HAPPENED = re.compile(r"\b(?:you|they|we) were (?:\w+ly )?\w+ed\b(?! \W?\d)", re.I)
_WOULD = re.compile(r"\b(?:would|could|might)(?! you| like)|['’]d (?!like)", re.I)
_REPORTS = re.compile(
    r"\b(?:(?:you|they|he|she|someone) (?:wrote|said|typed|claimed|entered)"
    r"|(?<!\bI )(?<!\bwe )(?:claim(?:s|ed|ing)?|believed?|think|thought|insists?|insisted) that)\b",
    re.I,
)
# A wrong total is a statement, but a wrong password is not.
_CALLS_WRONG = re.compile(
    r"\b(?:(?:wrong|incorrect|erroneous|mistaken)(?! [a-z])|(?:wrong|incorrect|erroneous|mistaken)"
    r" (?:as|and|since|to|that|in|on|by|for|here|too|(?:total|sum|figure|amount|price|answer"
    r"|result|date|equation|calculation|statement|claim|version|example|working)s?)"
    r"|(?:wrong|incorrect|erroneous|mistaken)ly|(?<!by )mistake|miscalculat\w+|typo|myth"
    r"|misconception|(?:is|was|are|be) (?:false|invalid|impossible|an error)(?! after)|untrue"
    r"|(?:not|n['’]t) (?:be )?(?:true|right|correct|exist|add up|(?:a )?(?:valid|real)(?! after))"
    r"|no such|which should (?:be|have been|read)(?= \W?\d))\b",
    re.I,
)
_APOLOGY = re.compile(r"\b(?:sorry|apolog\w+|(?:my|our) mistake)\b", re.I)
_POINTS_BACK = re.compile(r"\W*(?:(?:but|and) )?(?:which|that|this|it)\b", re.I)


def clauses(sentence: str) -> list[slice]:
    breaks = list(_BREAK.finditer(sentence))
    starts = [0, *(mark.end() for mark in breaks)]
    ends = [*(mark.start() for mark in breaks), len(sentence)]
    return list(map(slice, starts, ends))


def asserted(sentence: str) -> str | None:
    """The sentence with those clauses hidden, or None if no other is left."""
    spans = clauses(sentence)
    parts = [sentence[span] for span in spans]
    marks = [sentence[span.stop : span.stop + 1] for span in spans]
    hidden = {index for governed in _governed(parts, marks) for index in governed}
    if sentence.rstrip().endswith(("?", "？")):
        hidden.update(_asked(parts))
    if re.search("[❌✗]", sentence) or len(hidden) == len(spans):
        return None
    letters = list(sentence)
    for index in hidden:
        # Its "if" stays, to show that the rest holds only on a condition.
        kept = condition[0] if (condition := _CONDITION.match(parts[index])) else ""
        letters[spans[index]] = kept.ljust(len(parts[index]), HIDDEN)
    return "".join(letters)


def _asked(parts: Sequence[str]) -> range:
    first = next((index for index, part in enumerate(parts) if _ASKS.match(part)), 0)
    is_all = _CONDITION.match(parts[0]) or _ASKS_IF_TRUE.search(parts[-1])
    return range(0 if is_all else first, len(parts))


def _governed(parts: Sequence[str], marks: Sequence[str]) -> Iterator[range]:
    """The clauses that each marker reaches. `marks` has the sign that ends each clause."""
    for index, part in enumerate(parts):
        if _SUPPOSES.search(part):
            yield range(0 if _CONDITION.match(part) else index, len(parts))
        elif _UNREAL.search(part):
            is_unreal = not _HAPPENED.search(part) and any(map(_WOULD.search, parts))
            yield range(len(parts)) if is_unreal else range(index, index + 1)
        elif _CONDITION.match(part) and not _TURN.match(part):
            if _REPORTS.search(part) or _CALLS_WRONG.search(part):
                yield range(index, index + 1)
        elif _REPORTS.search(part):
            goes_on = has_digit(part) or marks[index] == ":"
            yield range(index, _next_turn(parts, marks, index) if goes_on else index + 1)
        elif _CALLS_WRONG.search(part):
            is_bare = not has_digit(part) and not _APOLOGY.search(part)
            start = 0 if is_bare or _POINTS_BACK.match(part) else index
            leads_in = is_bare and marks[index] == ":"
            yield range(start, _next_turn(parts, marks, index) if leads_in else index + 1)


def _next_turn(parts: Sequence[str], marks: Sequence[str], index: int) -> int:
    later = range(index + 1, len(parts))
    return next((i for i in later if _TURN.match(parts[i]) or marks[i - 1] == ";"), len(parts))
