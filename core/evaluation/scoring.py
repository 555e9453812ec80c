"""Whether an answer holds the facts that were expected of it."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

from core.text.dates import MONTHS
from core.text.editing import without_citations
from core.text.figures import figures
from core.value import Value

_ALTERNATIVES = re.compile(r"\s*\|\s*")
_TOKEN = re.compile(r"(?:(?<![^\s(=])-)?\d+(?:\.\d+)*|[a-zß-ɏа-я]+|[\w$€£¥%]")
_LITERAL = re.compile(r"`[^`\n]{1,80}`|https?://[^\s<>()]+|[\w.+-]{1,64}@[\w.-]{1,64}")
_SIGNS = {r"per ?cent\b": "%", r"(?:us )?dollars?\b|usd\b": "$", r"euros?\b|eur\b|€": "€"}
_PLURAL_UNIT = re.compile(r"\b(second|minute|hour|day|week|month|year)s\b")
_MOST_FACTS = 5
_MONTH = "|".join(MONTHS).lower()
_DAY_FIRST = re.compile(rf"\b(\d\d?)(?:st|nd|rd|th)? (?:of )?({_MONTH})\b")
_MONTH_FIRST = re.compile(rf"\b({_MONTH}) (\d\d?)(?:st|nd|rd|th)\b")


class Example(Value):
    """A question, and what a right answer holds."""

    question: str
    facts: tuple[str, ...] = ()
    """All are needed. `a | b` is one fact with two wordings."""
    documents: tuple[str, ...] = ()
    """The answer should have been written from one of these."""
    mode: str | None = None
    collection: str | None = None
    name: str = ""


def missing_facts(answer: str, facts: Sequence[str]) -> tuple[str, ...]:
    """Case, punctuation and the way a number is written don't count. "30" is not in "130"."""
    text = _normal(without_citations(answer))
    return tuple(
        fact
        for fact in facts
        if not any(_normal(wording) in text for wording in _ALTERNATIVES.split(fact) if wording)
    )


def key_facts(answer: str) -> tuple[str, ...]:
    """A first guess at what a right answer must hold: its figures, code and links."""
    text = without_citations(answer)
    found = [
        *_LITERAL.findall(text),
        *(f.text for f in figures(_LITERAL.sub(" ", text)) if not f.digits.isalpha()),
    ]
    facts = (fact.strip("`.,") for fact in found)
    return tuple(dict.fromkeys(fact for fact in facts if fact and "|" not in fact))[:_MOST_FACTS]


def is_among(expected: Sequence[str], documents: Sequence[str]) -> bool:
    """A document may be named by the end of its path."""
    paths = [_path(document) for document in documents]
    return any(path.endswith(_path(name)) for name in expected for path in paths)


def _path(name: str) -> str:
    return "/" + name.replace("\\", "/").removeprefix("./").strip("/").casefold()


def _normal(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).replace("\\", "").replace("−", "-")
    for figure in reversed(figures(text)):
        number = f"{(Decimal(figure.number.numerator) / figure.number.denominator).normalize():f}"
        written = figure.text.replace(figure.digits, number, 1)
        text = text[: figure.start] + written + text[figure.end :]
    text = _MONTH_FIRST.sub(r"\1 \2", _DAY_FIRST.sub(r"\2 \1", text.casefold()))
    for written_out, sign in _SIGNS.items():
        text = re.sub(
            rf"(\d[\d.]*) ?(?:{written_out})", rf"\1{sign}" if sign == "%" else rf"{sign}\1", text
        )
    tokens = _TOKEN.findall(_PLURAL_UNIT.sub(r"\1", text))
    return f" {' '.join(tokens) or text.strip()} "
