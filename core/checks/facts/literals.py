"""What can only be copied: links, addresses, versions, names of options, and quotations."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from core.checks.facts.rivals import rival
from core.checks.reading.assertions import LINK, QUOTATION, Sentence
from core.checks.support.evidence import Evidence, plain
from core.checks.support.statements import quoted
from core.checks.support.vocabulary import words
from core.finding import Finding
from core.text.citations import citations
from core.text.sentences import HIDDEN, hide, without_code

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
_NAME_IN_CODE = re.compile(r"(?<=(?<![\w`])`)[^\s`]{3,80}(?=`)")
_PLACEHOLDER = re.compile(r"(?<![a-z])(?:example|your|my|sample|foo|localhost|xxx)", re.I)
_ATTRIBUTED = re.compile(
    r"\b(?:sa(?:ys?|id)|states?|stated|reads?|writes?|wrote|according)\b", re.I
)
_AS_AN_EXAMPLE = re.compile(r"\b(?:as|like|e\.g\.|example),? $")
_OMISSION = re.compile(r"\.\.\.|…|\[[^\]]*\]")


def find(evidence: Evidence, statements: Sequence[Sentence]) -> Iterator[Finding]:
    """Addresses, versions and names of options."""
    held, text = _held(evidence), _only(statements, evidence.draft.text)
    yield from addresses(evidence, statements)
    yield from _versions(statements, held, evidence)
    yield from _options(hide(_ADDRESS, text), held)


def may_hold_one(statement: Sentence) -> bool:
    return HIDDEN in statement.text or hidden(statement.text) != statement.text


def names_in_code(evidence: Evidence, statement: Sentence) -> Iterator[Finding]:
    """Any one word in backticks, which a receipt must hold in whatever way it is spelt."""
    everything = _squeezed(_held(evidence))
    for match in _first(_NAME_IN_CODE, _only([statement], evidence.draft.text)):
        name = match[0]
        is_example = _PLACEHOLDER.search(name) or "<" in name or hidden(name) != name
        if not is_example and _squeezed(name) not in everything:
            yield _doubt(match, "No source has this name.", 0.7)


def hidden(text: str) -> str:
    for pattern in (_ADDRESS, _VERSION, _OPTION):
        text = hide(pattern, text)
    return text


def addresses(evidence: Evidence, statements: Sequence[Sentence]) -> Iterator[Finding]:
    held, text = _held(evidence), _only(statements, evidence.draft.text)
    known = {_bare(address) for address in _ADDRESS.findall(held)}
    everything = held.lower()
    for match in _first(_ADDRESS, text):
        address = _bare(match[0])
        whole = re.escape(address) + r"(?![\w-]|\.\w)"
        may_be_a_sample = not evidence.is_receipt or text.count("`", 0, match.start()) % 2
        host = address.rpartition("@")[2].split("/")[0]
        if address in known or (may_be_a_sample and _PLACEHOLDER.search(host)):
            continue
        if not re.search(whole, everything):
            yield _doubt(match, "No source gives this address.", 0.8)


def _versions(statements: Sequence[Sentence], held: str, evidence: Evidence) -> Iterator[Finding]:
    dotted = {tuple(number.split(".")) for number in re.findall(r"(?<!\d)\d+(?:\.\d+)+", held)}
    # "2.4" follows from 2.4.1, and so does "2.4.0" from 2.4.
    known = {".".join([*parts, "0"][:length]) for parts in dotted for length in range(2, 7)}
    stated = [(c, match) for c in statements for match in _VERSION.finditer(hide(_ADDRESS, c.text))]
    for statement, match in stated[:_MOST_OF_A_KIND]:
        number = match[0].removeprefix("v")
        if number in known:
            continue
        found = _doubt(match, "No source gives this version.", 0.75)
        if other := rival(statement.text, evidence, lambda line: _VERSION.findall(line.text)):
            fix = match[0].replace(number, other.value.removeprefix("v"))
            is_safe = other.is_clear and other.value.removeprefix("v") not in statement.text
            found = found.but(evidence=other.line.as_evidence, fix=fix if is_safe else None)
        yield statement.place(found, evidence.draft.text)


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


def flags_in_code(evidence: Evidence, statements: Sequence[Sentence]) -> Iterator[Finding]:
    """Flags in code blocks that no source has. Only a weak doubt: they may be common knowledge."""
    draft, held = evidence.draft.text, _held(evidence)
    asserted = _only(statements, draft)
    prose = without_code(draft)
    for match in _first(_FLAG, draft):
        if prose[match.start()] == "\n" and match[0] not in held and match[0] not in asserted:
            yield _doubt(match, "No source has this option.", 0.3)


def quotations(evidence: Evidence, statements: Sequence[Sentence]) -> Iterator[Finding]:
    if not evidence.same_language:
        return
    draft, everything = evidence.draft, _squeezed(_held(evidence))
    found = [(each, match) for each in statements for match in QUOTATION.finditer(each.text)]
    for statement, match in found[:_MOST_OF_A_KIND]:
        parts = _OMISSION.split(match[0].replace(HIDDEN, "…"))
        if all(_squeezed(part) in everything for part in parts):
            continue
        before = statement.text[: match.start()]
        is_attributed = _ATTRIBUTED.search(before) or citations(quoted(statement, draft.text))
        is_long = len(match[0].split()) >= _SHORTEST_QUOTATION
        is_sure = is_attributed and is_long and not _AS_AN_EXAMPLE.search(before)
        nearest = "".join(line.as_evidence for line in evidence.nearest(words(match[0]), 1))
        doubt = _doubt(match, "No source has these exact words.", 0.7 if is_sure else 0.35)
        yield statement.place(doubt.but(evidence=nearest), draft.text)


def _held(evidence: Evidence) -> str:
    draft = evidence.draft
    texts = [f"{source.name}\n{source.url or ''}\n{source.text}" for source in draft.sources]
    return plain("\n".join([*texts, draft.question]))


def _only(statements: Sequence[Sentence], text: str) -> str:
    """The text, blank but for these sentences."""
    kept = [" "] * len(text)
    for statement in statements:
        kept[statement.start : statement.end] = quoted(statement, text)
    return "".join(kept)


def _first(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    return islice(pattern.finditer(text), _MOST_OF_A_KIND)


def _doubt(match: re.Match[str], problem: str, strength: float) -> Finding:
    return Finding(
        check="facts", quote=match[0], start=match.start(), problem=problem, strength=strength
    )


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
