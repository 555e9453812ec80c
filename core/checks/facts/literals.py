"""What can only be copied: links, addresses, versions, names of options, and quotations."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from core.checks.draft import Draft
from core.checks.facts.rivals import rival
from core.checks.reading.assertions import LINK, QUOTATION, Sentence
from core.checks.support.claims import quoted
from core.checks.support.evidence import evidence_for, plain
from core.checks.support.vocabulary import words
from core.citations import citations
from core.finding import Finding
from core.sentences import HIDDEN, without_code

_MOST_OF_A_KIND = 100
_SHORTEST_QUOTATION = 4
_ADDRESS = re.compile(rf"{LINK.pattern}|(?<![\w.+-])[\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+", re.A)
_VERSION = re.compile(
    r"(?<![\w.])(?:(?:v|(?<=[Vv]ersion ))\d+(?:\.\d+)+"
    r"|(?!\d{1,3}(?:\.\d{3})+\b|\d\d?\.\d\d?\.\d{4})\d+(?:\.\d+){2,})(?!\w)",
    re.A,
)
_FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*\w", re.A)
_OPTION = re.compile(
    rf"{_FLAG.pattern}|(?<![\w-])(?:[A-Za-z][A-Za-z\d]*+(?:_[A-Za-z\d]++)+"
    r"|[a-z]{2,}+(?:[A-Z][a-z\d]++)+)(?![\w-])",
    re.A,
)
_PLACEHOLDER = re.compile(r"(?<![a-z])(?:example|your|my|sample|foo|localhost|xxx)", re.I)
_ATTRIBUTED = re.compile(
    r"\b(?:sa(?:ys?|id)|states?|stated|reads?|writes?|wrote|according)\b", re.I
)
_AS_AN_EXAMPLE = re.compile(r"\b(?:as|like|e\.g\.|example),? $")
_OMISSION = re.compile(r"\.\.\.|…|\[[^\]]*\]")


def find(draft: Draft, claims: Sequence[Sentence]) -> Iterator[Finding]:
    texts = [f"{source.name}\n{source.url or ''}\n{source.text}" for source in draft.sources]
    held = plain("\n".join([*texts, draft.question]))
    asserted = [" "] * len(draft.text)
    for claim in claims:
        asserted[claim.start : claim.end] = quoted(claim, draft.text)
    text = "".join(asserted)
    yield from _addresses(text, held)
    text = _ADDRESS.sub(_blank, text)
    yield from _versions(claims, held, draft)
    yield from _options(text, held)
    yield from _flags_in_code(draft.text, text, held)
    if evidence_for(draft).same_language:
        yield from _quotations(claims, held, draft)


def hidden(text: str) -> str:
    for pattern in (_ADDRESS, _VERSION, _OPTION):
        text = pattern.sub(_blank, text)
    return text


def _addresses(text: str, held: str) -> Iterator[Finding]:
    known = {_bare(address) for address in _ADDRESS.findall(held)}
    everything = held.lower()
    for match in _first(_ADDRESS, text):
        address = _bare(match[0])
        whole = re.escape(address) + r"(?![\w-]|\.\w)"
        if address in known or _PLACEHOLDER.search(address.rpartition("@")[2].split("/")[0]):
            continue
        if not re.search(whole, everything):
            yield _doubt(match, "No source gives this address.", 0.8)


def _versions(claims: Sequence[Sentence], held: str, draft: Draft) -> Iterator[Finding]:
    dotted = {tuple(number.split(".")) for number in re.findall(r"(?<!\d)\d+(?:\.\d+)+", held)}
    # "2.4" follows from 2.4.1, and so does "2.4.0" from 2.4.
    known = {".".join([*parts, "0"][:length]) for parts in dotted for length in range(2, 7)}
    stated = [
        (c, match) for c in claims for match in _VERSION.finditer(_ADDRESS.sub(_blank, c.text))
    ]
    for claim, match in stated[:_MOST_OF_A_KIND]:
        number = match[0].removeprefix("v")
        if number in known:
            continue
        found = _doubt(match, "No source gives this version.", 0.75)
        if other := rival(
            claim.text, evidence_for(draft), lambda line: _VERSION.findall(line.text)
        ):
            fix = match[0].replace(number, other.value.removeprefix("v"))
            is_safe = other.is_clear and other.value.removeprefix("v") not in claim.text
            found = found.but(evidence=other.line.as_evidence, fix=fix if is_safe else None)
        yield claim.place(found, draft.text)


def _options(text: str, held: str) -> Iterator[Finding]:
    everything = _squeezed(held)
    spellings = {_stems(option): option for option in _OPTION.findall(held)}
    known = {name.lower() for name in re.findall(r"[\w-]+", held)}
    for match in _first(_OPTION, text):
        name = match[0]
        if name.lower() in known or _PLACEHOLDER.search(name) or text[: match.start()][-1:] == "<":
            continue
        right = spellings.get(_stems(name))
        is_marked = name.startswith("--") or name.isupper() or "`" in text[: match.start()][-1:]
        found = _doubt(match, "No source has this name.", 0.7 if is_marked else 0.35)
        if right and _style(right) == _style(name):
            yield found.but(evidence=f'The sources have "{right}".', fix=right, strength=0.8)
        elif _squeezed(name) in everything:
            yield found.but(strength=0.3)
        else:
            yield found


def _flags_in_code(draft: str, asserted: str, held: str) -> Iterator[Finding]:
    """A sample may use what every programmer knows, so the reviewer model decides."""
    prose = without_code(draft)
    for match in _first(_FLAG, draft):
        if prose[match.start()] == "\n" and match[0] not in held and match[0] not in asserted:
            yield _doubt(match, "No source has this option.", 0.3)


def _quotations(claims: Sequence[Sentence], held: str, draft: Draft) -> Iterator[Finding]:
    everything = _squeezed(held)
    found = [(claim, match) for claim in claims for match in QUOTATION.finditer(claim.text)]
    for claim, match in found[:_MOST_OF_A_KIND]:
        parts = _OMISSION.split(match[0].replace(HIDDEN, "…"))
        if all(_squeezed(part) in everything for part in parts):
            continue
        before = claim.text[: match.start()]
        is_attributed = _ATTRIBUTED.search(before) or citations(quoted(claim, draft.text))
        is_long = len(match[0].split()) >= _SHORTEST_QUOTATION
        is_sure = is_attributed and is_long and not _AS_AN_EXAMPLE.search(before)
        nearest = evidence_for(draft).nearest(words(match[0]), 1)
        doubt = _doubt(match, "No source has these exact words.", 0.7 if is_sure else 0.35)
        yield claim.place(doubt.but(evidence="".join(x.as_evidence for x in nearest)), draft.text)


def _first(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    return islice(pattern.finditer(text), _MOST_OF_A_KIND)


def _doubt(match: re.Match[str], problem: str, strength: float) -> Finding:
    return Finding(
        check="facts", quote=match[0], start=match.start(), problem=problem, strength=strength
    )


def _blank(match: re.Match[str]) -> str:
    return HIDDEN * len(match[0])


def _bare(address: str) -> str:
    return re.sub(r"^(?:https?://)?(?:www\.)?|#.*", "", address.lower()).rstrip("/")


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def _stems(option: str) -> tuple[str, ...]:
    """What `--max-retry` and `--max-retries` have in common."""
    parts = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", option)
    return tuple(part.lower().replace("ies", "y").removesuffix("s") for part in parts)


def _style(option: str) -> tuple[bool, bool]:
    return option.startswith("--"), option.isupper()
