"""A sentence as the figures, signs and words of a calculation."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.text.figures import Figure, figures

# Each kind of token, and how it is written. The first that matches wins.
_KINDS = {
    "other": r"[=!<>]=+|=>|->|\+\+|\d[\d.,:]*\w*",
    "=": r"=|＝|\bequals\b|\bis equal to\b",
    "≈": r"≈|≅|~=|\\approx\b",
    "is": r"(?:, )?\b(?:which )?(?:is|gives|makes|comes to|(?:would|will) (?:be|cost(?: you)?)"
    r"|costs?|totals|for a total of|(?:the|your) total (?:is|comes to|will be|would be))\b",
    "^": r"\^|\*\*",
    "+": r"\+|\bplus\b",
    "-": r"[-−–]|\bminus\b",
    "*": r"[*×✕·⋅]|\\times\b|\\cdot\b|\\\*|\btimes\b|\bmultiplied by\b|(?<![a-z])x(?=\s*+(?:$|\())",
    "/": r"/(?!\s?[^\W\d])|÷|\\div\b|\bdivided by\b",
    "power": r"[²³]",
    "skip": r"\\[,;()\[\]$]|\$",
    "(": r"[(\[]",
    ")": r"[)\]]",
    "word": r"/?\s?[^\W\d_²³]++(?:['’-][^\W\d_]++)*+[²³]?"
    r"(?:\.(?= [-+*/x×=a-z]))?|°[CF]?|¢",
    "stop": r"[.,;:—|。，：]|!(?<!\d!)",
}
_TOKEN = re.compile(
    r"\s*+(?:" + "|".join(f"({pattern})" for pattern in _KINDS.values()) + r"|(\S))", re.I
)
_HEADING = re.compile(
    r"^\s*(?:step|option|plan|tier|day|week|month|year|item|part|phase|example|case) \d\d? [-–] ",
    re.I,
)
ADJUSTS_A_PRICE = re.compile(r"discount|tax|fee|includ|after|with|off\b|free|interest", re.I)
_NAMES = (*_KINDS, "other")


class Token(NamedTuple):
    kind: str
    start: int
    end: int
    text: str
    figure: Figure | None = None


def tokens(sentence: str) -> list[Token]:
    # In "Step 1 - 5 + 3 = 8" the dash is no minus.
    sentence = _HEADING.sub(lambda heading: ":".ljust(len(heading[0])), sentence)
    found: list[Token] = []
    position = 0
    for figure in figures(sentence):
        found += _between(sentence, position, figure.start)
        if figure.currency or figure.percent:
            _read_as_product(found, figure, sentence)
        # In "20% of 50" and "3/4 of 80", "of" multiplies.
        if found and found[-1].text == "of" and ends_with_share(found[:-1]):
            found[-1] = found[-1]._replace(kind="*")
        found.append(Token("figure", figure.start, figure.end, figure.text, figure))
        position = figure.end
    return found + list(_between(sentence, position, len(sentence)))


def _between(sentence: str, start: int, end: int) -> Iterator[Token]:
    while match := _TOKEN.match(sentence, start, end):
        group, start = match.lastindex or 0, match.end()
        if (kind := _NAMES[group - 1]) != "skip":
            yield Token(kind, match.start(group), match.end(), match[group])


def _read_as_product(found: list[Token], price: Figure, sentence: str) -> None:
    """In "12 seats at $15 each", "at" multiplies, unless something is added or taken off."""
    if (
        found
        and found[-1].text in ("at", "@")
        and re.match(r" ?(?:each|apiece|per\b|an? |/)", sentence[price.end :])
        and not ADJUSTS_A_PRICE.search(sentence)
    ):
        found[-1] = found[-1]._replace(kind="*")


def ends_with_share(found: Sequence[Token]) -> bool:
    """Whether the last token is a percentage, or the denominator of a fraction such as 3/4."""
    if not found or not (share := found[-1].figure):
        return False
    is_fraction = len(found) > 2 and found[-2].text == "/" and found[-2].end == share.start
    return share.percent or is_fraction
