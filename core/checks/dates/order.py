"""An effect that is dated before its cause, or an end before its beginning."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from core.checks.draft import Draft
from core.checks.reading.assertions import prose
from core.finding import Finding
from core.text.dates import Date, dates

_ON = r"(?:in|on)(?: [a-z]+day,?)?(?: the)?"
_CAUSED = (
    r"(?:trigger(?:s|ed|ing)|spark(?:s|ed|ing)|caus(?:es|ed|ing)|ignit(?:es|ed|ing)|prompt(?:ed|ing)"
    r"|precipitat(?:ed|ing)|provok(?:ed|ing)|start(?:s|ed|ing)|set(?:s|ting)? off"
    r"|(?:led|leads|leading)(?: directly)? to|result(?:s|ed|ing) in)"
)
_BEGAN = r"(?:began|begins|started|starts|broke out|erupted|opened)"
_ENDED = r"(?:ended|ends|finished|expired|expires|died)"
_EVENT = (
    r"(?:the (?:outbreak|start|beginning|declaration) of )?"
    r"(?P<event>(?:(?!of |to |with |for |by |from |and )[\w'’-]+ ){0,6}?[\w'’-]+)"
)
_ANY_EVENT = r"(?P<event>(?:[\w'’-]+,? ){0,11}?[\w'’-]+)"
_PLACE = r"(?:,? (?:in|at) (?:[\w-]+,? ){0,2}[\w-]+)?"
_SOON = r"(?:(?:shortly|soon|just|right|(?:\w+ ){1,3}?(?:day|week|month|year)s?) )?"
# What stands between two dates, where it says that the first is the earlier, or the later.
_FORWARDS = tuple(
    re.compile(pattern, re.I)
    for pattern in (
        rf"{_PLACE}(?:,? (?:which|that|and)|[.,;]| ?\))?"
        rf"(?: (?:this|that|it|(?:this|that|the|his|her) (?:event|death|killing|assassination)))?"
        rf"(?: (?:directly|then|eventually|ultimately|soon))? {_CAUSED} {_EVENT}"
        rf"(?:,? (?:which|that) {_BEGAN})? {_ON} ",
        rf",? (?:and )?(?:was )?followed by {_EVENT} {_ON} ",
        rf",? and {_EVENT} a (?:day|week|month|year) later,? {_ON} ",
        rf", {_SOON}before {_EVENT} {_ON} ",
    )
)
# The same where the date opens the clause: "In June 1916, he was shot, which started ...".
_OPENS_CLAUSE = re.compile(r"(?:^|\. )(?:In|On|The) $")
_FIRST_CLAUSE = re.compile(
    r",?(?: (?!(?:and|but|who|which|that|when|after|how|why)\b)[\w'’-]+){1,10}?"
    rf"(?=(?:, which|,|\. This)? {_CAUSED} )"
)
_BACKWARDS = re.compile(
    rf"(?:(?:,|,? and was|\. it was) (?:triggered|sparked|caused|prompted|set off) by"
    rf"|,? {_SOON}(?:after|following|as a result of|because of|in response to))"
    rf" {_ANY_EVENT} {_ON} ",
    re.I,
)
_BY = re.compile(rf" by {_ANY_EVENT} {_ON} ")
_OPENS_WITH_AFTER = re.compile(rf"(?:^|\. )(?:After|Following) {_ANY_EVENT} {_ON} $")
_THEN = re.compile(rf", {_EVENT} {_ON} ", re.I)
_BEGINNING = re.compile(rf"\b(?:{_BEGAN}|born) {_ON} $", re.I)
_END = re.compile(rf"{_PLACE},? and (?:it |he |she )?{_ENDED} {_ON} ", re.I)
_RUNS = re.compile(r"\b(?:lasted|lasts|ran|runs|reigned|ruled|served|lived|valid) from $")
_UNTIL = re.compile(" (?:to|until|through) ")
# The date after these words is that of something older than the event.
_LOOKS_BACK = re.compile(
    r"\b(?:end|fall|collapse|repeal|since|than|as|like|who|which|that|first|last|original\w*"
    r"|previous\w*|earlier|had|built|made|begun|born|written|held|sold|paid|bought|is|are|will)\b"
    r"|(?<!was )(?<!were )\b(?!started|erupted|ended|died)[a-z]{3,}ed$"
)
_NOT_ABOUT_TIME = re.compile(
    r"\b(?:not|never|named|model+ed|looked|backdated|retroactive\w*)\b|n['’]t"
)
_REPORTS = re.compile(
    r"\b(?:report|stud[yi]|book|paper|inquiry|found|said|says|show|argu|conclud|identif|blam|discover|fixed|patched|traced|removed|arrest|convict)"
)
_NAMES = re.compile(r"[^\W\d_]{5,}")


def wrong_orders(text: str, found: list[Date], draft: Draft) -> Iterator[Finding]:
    for one, other in pairwise(found):
        if not all(each.year and each.exists for each in (one, other)):
            continue
        before = _plain(text[max(0, one.start - 160) : one.start])
        between = _plain(text[one.end : other.start])
        if len(between) > 160 or _NOT_ABOUT_TIME.search(before + between):
            continue
        if other.last < one.first and _runs_forwards(before, between):
            yield _finding(text, (one, other), draft)
        elif one.last < other.first and _runs_backwards(before, between):
            yield _finding(text, (other, one), draft)


def _plain(text: str) -> str:
    return re.sub(r" (?=[,.])", "", re.sub(r"\s+", " ", text))


def _runs_forwards(before: str, between: str) -> bool:
    # In "we found the bug in 2021 that caused the outage in 2020" the date is not the cause's.
    if _REPORTS.search(before.rpartition(". ")[2]):
        return False
    if _BEGINNING.search(before) and _END.fullmatch(between):
        return True
    if _RUNS.search(before) and _UNTIL.fullmatch(between):
        return True
    if _OPENS_CLAUSE.search(before) and (clause := _FIRST_CLAUSE.match(between)):
        # "In 1990 historians argued the shooting started the war in 1914" is no such claim.
        is_cause = before.endswith("The ") or between[clause.end()] in ",."
        if is_cause and not _REPORTS.search(clause[0]):
            return _is_dated_event(_FORWARDS[0].fullmatch(between, clause.end()))
    if not re.search(rf"(?:\b{_ON} |\()$", before, re.I):
        return False
    patterns = (*_FORWARDS, _THEN) if _OPENS_WITH_AFTER.search(before) else _FORWARDS
    return any(_is_dated_event(pattern.fullmatch(between)) for pattern in patterns)


def _runs_backwards(before: str, between: str) -> bool:
    if re.search(rf"\bwas {_CAUSED} {_ON} $", before):
        return _is_dated_event(_BY.fullmatch(between))
    link = _BACKWARDS.fullmatch(between)
    if not (link and _is_dated_event(link) and re.search(rf"\b{_ON} $", before, re.I)):
        return False
    # "Orders placed on 1 May after the cut-off ship on 2 May" has no comma, and no such verb.
    is_clause = between.startswith((",", "."))
    return is_clause or bool(re.search(rf"(?:{_BEGAN}|{_ENDED}|was \w+) {_ON} $", before))


def _is_dated_event(link: re.Match[str] | None) -> bool:
    return link is not None and not _LOOKS_BACK.search(link["event"])


def _finding(text: str, claimed: tuple[Date, Date], draft: Draft) -> Finding:
    earlier, later = claimed
    start, end = min(earlier.start, later.start), max(earlier.end, later.end)
    finding = Finding(
        check="dates",
        quote=text[start:end],
        start=start,
        problem="The order of events contradicts their dates.",
        evidence=f"{earlier.text} is after {later.text}, not before it.",
        strength=0.9,
    )
    if fixed := _year_from_sources(text, claimed, draft):
        wrong, right, name = fixed
        return finding.but(
            quote=wrong.text,
            start=wrong.start,
            evidence=f"{finding.evidence} {name} says “{right.text}”.",
            fix=wrong.text.replace(str(wrong.year), str(right.year)),
        )
    return finding


def _year_from_sources(
    text: str, claimed: tuple[Date, Date], draft: Draft
) -> tuple[Date, Date, str] | None:
    """The wrong date, the right one and its source, if just one change of a year fixes the order.

    The source must give the same month, in a sentence that shares two words with the draft's.
    """
    in_dates = _NAMES.findall(" ".join(each.text for each in claimed).lower())
    words = set(_NAMES.findall(text.lower())) - set(in_dates)
    known = _dated(draft)
    options = {}
    for wrong in claimed:
        if not wrong.month or any(wrong.agrees_with(given) for given, _, _ in known):
            continue
        for given, name, beside in known:
            if given.month != wrong.month or len(words & beside) < 2:
                continue
            earlier, later = (given if each == wrong else each for each in claimed)
            is_same_day = wrong._replace(year=0).agrees_with(given)
            if is_same_day and earlier.first <= later.last:
                options[wrong, given.year] = wrong, given, name
    return next(iter(options.values())) if len(options) == 1 else None


@lru_cache(maxsize=2)
def _dated(draft: Draft) -> Sequence[tuple[Date, str, set[str]]]:
    """The sources' dates that have a year, each with its source's name and its sentence's words."""
    found: list[tuple[Date, str, set[str]]] = []
    for source in draft.sources:
        for sentence in prose(source.text):
            beside = set(_NAMES.findall(sentence.text.lower()))
            found += ((d, source.name, beside) for d in dates(sentence.text) if d.year and d.exists)
    return found
