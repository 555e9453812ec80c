"""A "not" that was dropped from a source's sentence, or added to it."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from core.checks.draft import Draft
from core.checks.reading.assertions import Sentence
from core.checks.support.evidence import Evidence, Line, evidence_for, receipt_for
from core.checks.support.statements import quoted, with_receipt, without_courtesy, without_receipt
from core.checks.support.vocabulary import weight, words
from core.finding import Finding
from core.knowledge.terms import terms
from core.text.figures import values
from core.text.sentences import HIDDEN

_NOT = re.compile(
    r"\b(?:not(?! (?:only|just|least)\b)|cannot|never|no(?= [^\W\d])(?! (?:more|less|later|matter))"
    r"|nicht|kein\w{0,2}|nie(?:mals)?)\b|n['’]t\b|不(?![同仅过断少超])(?:能|可以?|会)?|没有?|无法",
    re.I,
)
# With one of these, two sentences can differ by a "not" and still agree.
_HIDDEN_NOT = re.compile(
    r"\b(?:only|except\w*|unless|until|without|neither|nor|none|nothing|nobody|rarely|hardly|avoid\w*"
    r"|prevent\w*|prohibit\w*|forbid\w*|den(?:y|ie[sd])|refus\w+|reject\w*|disabl\w+|lack\w*|stop\w*"
    r"|fail\w*|exclu\w+|instead|rather|optional|free|off|false|non\w*|un\w+(?:able|ed)|unable"
    r"|ineligible|invalid|impossible|nur|ohne|außer)\b|只|仅|除|禁止|[未非]",
    re.I,
)
_LIMIT = re.compile(
    r"\b(?:if|when|whenever|while|once|after|before|within|outside|beyond|over|under|above|below"
    r"|more|less|all|every|some|other|always|during|again|wenn|nach|vor|innerhalb)\b|如果|[后前内]",
    re.I,
)
_SUPPOSED = re.compile(r"\W*(?:if|when|whether|unless|in case|wenn|falls)\b|如果", re.I)
_BREAK = re.compile(
    r"[;:()—，；]|,(?= )|\b(?:but|however|whereas|although|though|because|so|which|aber|sondern)\b"
    r"|\b(?=(?:if|when|unless)\b)|\band(?= (?:\w+ ){0,3}(?:is|are|can|does|do|will|has|have|may))",
    re.I,
)
_YES_OR_NO = re.compile(r"\W*(?:yes|no|ja|nein)\b|[是不]的?[，。]", re.I)
_NEAREST_LINES = 5
_FEWEST_WORDS = 2


class _Clause(NamedTuple):
    text: str
    words: frozenset[str]
    is_negative: bool
    denied: str | None
    """The word that follows its "not", or in German the one before."""

    @property
    def limits(self) -> set[object]:
        return {*_matches(_LIMIT, self.text), *values(self.text)}


def find(draft: Draft) -> Iterator[Finding]:
    for statement in filter(None, map(without_courtesy, without_receipt(draft))):
        yield from _denials(statement, evidence_for(draft))
    for statement, claim in with_receipt(draft).items():
        is_denied = _NOT.search(statement.text) or any(_NOT.search(q.quote) for q in claim.evidence)
        if not (is_denied and claim.evidence):
            continue
        for finding in _denials(statement, receipt_for(draft, claim.evidence)):
            # Another source may say what the draft says, so all of them must agree on a fix.
            if finding.fix is not None and finding in _denials(statement, evidence_for(draft)):
                yield finding
            elif finding.stands_alone and claim.status == "backed":
                yield finding.but(fix=None)


def _denials(statement: Sentence, evidence: Evidence) -> Iterator[Finding]:
    for ours in _clauses(statement.text):
        if opposite := _opposite(ours, evidence.nearest(ours.words, _NEAREST_LINES)):
            theirs, line = opposite
            is_sure = _is_sure(ours, statement.text, theirs, line.text)
            fixed = _fix(statement.text, statement.start, line, evidence.draft)
            yield Finding(
                check="negation",
                quote=quoted(statement, evidence.draft.text),
                start=statement.start,
                problem="The source seems to say the opposite.",
                evidence=line.as_evidence,
                fix=fixed if is_sure else None,
                strength=0.8 if is_sure else 0.3,
            )
            return


@lru_cache(maxsize=32)  # each clause of a long sentence is held against the same few lines
def _clauses(sentence: str) -> Sequence[_Clause]:
    found = []
    for text in dict.fromkeys(_BREAK.split(sentence)):
        nots = list(_NOT.finditer(text))
        own = frozenset(words(_NOT.sub(" ", text)))
        if own and len(nots) < 2 and not _SUPPOSED.match(text):
            found.append(_Clause(text, own, bool(nots), _denied(text, nots[0]) if nots else None))
    return found


def _denied(clause: str, negation: re.Match[str]) -> str | None:
    after = terms(clause[negation.end() :])[:1]
    before = terms(clause[: negation.start()])[-1:] if negation[0] == "nicht" else []
    return next(iter(after or before), None)


def _opposite(ours: _Clause, lines: list[Line]) -> tuple[_Clause, Line] | None:
    """A source's clause with the same words and the other sign, unless another one agrees."""
    if weight(ours.words) < _FEWEST_WORDS:
        return None
    alike = [
        (theirs, line)
        for line in lines
        if not line.text.endswith(("?", "？")) and line.text != line.source.location
        for theirs in _clauses(line.text)
        if len(ours.words - theirs.words) <= len(ours.words) // 4
    ]
    fewest = min((len(ours.words - theirs.words) for theirs, _ in alike), default=0)
    alike = [pair for pair in alike if len(ours.words - pair[0].words) == fewest]
    if any(theirs.is_negative == ours.is_negative for theirs, _ in alike):
        return None
    for theirs, line in alike:
        if ours.denied in terms(theirs.text) or theirs.denied in terms(ours.text):
            return theirs, line
    return None


def _is_sure(ours: _Clause, text: str, theirs: _Clause, line: str) -> bool:
    if _matches(_HIDDEN_NOT, text) != _matches(_HIDDEN_NOT, line):
        return False
    our_conditions, their_conditions = _matches(_LIMIT, text), _matches(_LIMIT, line)
    # "Can't after 30 days" leaves "can" open, but "can within 30 days" rules out a flat "can't".
    if ours.is_negative:
        is_as_wide = ours.limits <= theirs.limits and our_conditions <= their_conditions
        return is_as_wide and ours.words <= theirs.words
    is_as_wide = theirs.limits <= ours.limits and their_conditions <= our_conditions
    return is_as_wide and theirs.words <= set(words(text))


def _matches(pattern: re.Pattern[str], text: str) -> set[str]:
    return {match.lower() for match in pattern.findall(text)}


def _fix(text: str, start: int, line: Line, draft: Draft) -> str | None:
    """The source's own sentence, where the two differ by nothing but the "not"."""
    ours, theirs = (terms(_NOT.sub(" ", each)) for each in (text, line.text))
    if ours != theirs or HIDDEN in text or _YES_OR_NO.match(draft.text) or not text[0].isupper():
        return None
    words_end = len(text.rstrip(" .!。"))
    ending = draft.text[start + words_end : start + len(text)]
    return " ".join(line.text.rstrip(" .!。").split()) + ending
