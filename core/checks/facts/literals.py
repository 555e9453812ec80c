"""What can only be copied: links, addresses, versions, names of options, and quotations."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice

from core.checks.draft import Draft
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


class _HeldLiterals:
    """What the sources and the question hold. Each form is made when a draft first needs it."""

    def __init__(self, draft: Draft) -> None:
        texts = [f"{source.name}\n{source.url or ''}\n{source.text}" for source in draft.sources]
        self.text = plain("\n".join([*texts, draft.question]))

    @cached_property
    def squeezed(self) -> str:
        return _squeezed(self.text)

    @cached_property
    def addresses(self) -> set[str]:
        return set(map(_bare, _ADDRESS.findall(self.text)))

    @cached_property
    def versions(self) -> set[str]:
        """Version 2.4 follows from 2.4.1, and so does 2.4.0 from 2.4."""
        dotted = (number.split(".") for number in re.findall(r"(?<!\d)\d+(?:\.\d+)+", self.text))
        return {".".join([*parts, "0"][:length]) for parts in dotted for length in range(2, 7)}

    @cached_property
    def names(self) -> set[str]:
        return set(re.findall(r"[\w-]+", self.text.lower()))

    @cached_property
    def spellings(self) -> dict[tuple[str, ...], str]:
        return {_stems(option): option for option in _OPTION.findall(self.text)}


_held = lru_cache(maxsize=4)(_HeldLiterals)


def find(evidence: Evidence, statements: Sequence[Sentence]) -> Iterator[Finding]:
    """Addresses, versions and names of options."""
    yield from addresses(evidence, statements)
    yield from _versions(evidence, statements)
    yield from _options(evidence.draft, statements)


def may_hold_one(statement: Sentence) -> bool:
    return HIDDEN in statement.text or hidden(statement.text) != statement.text


def names_in_code(evidence: Evidence, statement: Sentence) -> Iterator[Finding]:
    """Any one word in backticks, which a receipt must hold in whatever way it is spelt."""
    draft = evidence.draft
    for _, match in _first(_NAME_IN_CODE, _as_written([statement], draft)):
        name = match[0]
        is_example = _PLACEHOLDER.search(name) or "<" in name or hidden(name) != name
        if not is_example and _squeezed(name) not in _held(draft).squeezed:
            yield statement.place(_doubt(match, "No source has this name.", 0.7), draft.text)


def hidden(text: str) -> str:
    for pattern in (_ADDRESS, _VERSION, _OPTION):
        text = hide(pattern, text)
    return text


def addresses(evidence: Evidence, statements: Sequence[Sentence]) -> Iterator[Finding]:
    draft = evidence.draft
    for statement, match in _first(_ADDRESS, _as_written(statements, draft)):
        address, held = _bare(match[0]), _held(draft)
        may_be_a_sample = not evidence.is_receipt or statement.text.count("`", 0, match.start()) % 2
        host = address.rpartition("@")[2].split("/")[0]
        if address in held.addresses or (may_be_a_sample and _PLACEHOLDER.search(host)):
            continue
        if not re.search(re.escape(address) + r"(?![\w-]|\.\w)", held.text.lower()):
            yield statement.place(_doubt(match, "No source gives this address.", 0.8), draft.text)


def _versions(evidence: Evidence, statements: Sequence[Sentence]) -> Iterator[Finding]:
    for statement, match in _first(_VERSION, _unlinked(statements)):
        number = match[0].removeprefix("v")
        if number in _held(evidence.draft).versions:
            continue
        found = _doubt(match, "No source gives this version.", 0.75)
        if other := rival(statement.text, evidence, lambda line: _VERSION.findall(line.text)):
            fix = match[0].replace(number, other.value.removeprefix("v"))
            is_safe = other.is_clear and other.value.removeprefix("v") not in statement.text
            found = found.but(evidence=other.line.as_evidence, fix=fix if is_safe else None)
        yield statement.place(found, evidence.draft.text)


def _options(draft: Draft, statements: Sequence[Sentence]) -> Iterator[Finding]:
    for statement, match in _first(_OPTION, _unlinked(_as_written(statements, draft))):
        name, held, before = match[0], _held(draft), statement.text[: match.start()][-1:]
        if name.lower() in held.names or _PLACEHOLDER.search(name) or before == "<":
            continue
        right = held.spellings.get(_stems(name))
        is_marked = name.startswith("--") or name.isupper() or before == "`"
        found = _doubt(match, "No source has this name.", 0.7 if is_marked else 0.35)
        if right and _style(right) == _style(name):
            found = found.but(evidence=f'The sources have "{right}".', fix=right, strength=0.8)
        elif _squeezed(name) in held.squeezed:
            found = found.but(strength=0.3)
        yield statement.place(found, draft.text)


def flags_in_code(evidence: Evidence, statements: Sequence[Sentence]) -> Iterator[Finding]:
    """Flags in code blocks that no source has. Only a weak doubt: they may be common knowledge."""
    draft = evidence.draft
    asserted = " ".join(quoted(statement, draft.text) for statement in statements)
    prose = without_code(draft.text)
    for _, match in _first(_FLAG, [Sentence(0, draft.text)]):
        is_known = match[0] in _held(draft).text or match[0] in asserted
        if prose[match.start()] == "\n" and not is_known:
            yield _doubt(match, "No source has this option.", 0.3)


def quotations(evidence: Evidence, statements: Sequence[Sentence]) -> Iterator[Finding]:
    if not evidence.same_language:
        return
    draft = evidence.draft
    for statement, match in _first(QUOTATION, statements):
        parts = _OMISSION.split(match[0].replace(HIDDEN, "…"))
        if all(_squeezed(part) in _held(draft).squeezed for part in parts):
            continue
        before = statement.text[: match.start()]
        is_attributed = _ATTRIBUTED.search(before) or citations(quoted(statement, draft.text))
        is_long = len(match[0].split()) >= _SHORTEST_QUOTATION
        is_sure = is_attributed and is_long and not _AS_AN_EXAMPLE.search(before)
        nearest = "".join(line.as_evidence for line in evidence.nearest(words(match[0]), 1))
        doubt = _doubt(match, "No source has these exact words.", 0.7 if is_sure else 0.35)
        yield statement.place(doubt.but(evidence=nearest), draft.text)


def _as_written(statements: Iterable[Sentence], draft: Draft) -> Iterator[Sentence]:
    """With their code and links in view."""
    return (Sentence(each.start, quoted(each, draft.text)) for each in statements)


def _unlinked(statements: Iterable[Sentence]) -> Iterator[Sentence]:
    return (Sentence(start, hide(_ADDRESS, text)) for start, text in statements)


def _first(
    pattern: re.Pattern[str], statements: Iterable[Sentence]
) -> Iterator[tuple[Sentence, re.Match[str]]]:
    found = ((each, match) for each in statements for match in pattern.finditer(each.text))
    return islice(found, _MOST_OF_A_KIND)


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
