"""Words that compare: "twice as large", "20% more", "a 5% rise", "$4 cheaper", "bigger than"."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

from core.text.figures import HEDGE, Figure, figures

Kind = Literal["times", "percent", "difference", "plain"]

# For each kind of figure, the words that compare it: greater | lesser | either.
_QUALITIES = {
    "money": "expensive costly costlier pricier price cost high higher large larger big bigger"
    " | cheap cheaper lower smaller |",
    "count": "many large larger big bigger populous size population number high higher"
    " | fewer small smaller lower |",
    "percent": "high higher rate | lower |",
    "length": "long longer tall taller high higher far farther further wide wider deep deeper"
    " height length distance | shorter lower |",
    "mass": "heavy heavier weight | lighter |",
    "volume": "large larger big bigger size | smaller |",
    "data": "large larger big bigger size | smaller |",
    "time": "long longer old older | shorter younger | fast faster quick quicker slow slower",
    "speed": "fast faster speed | slow slower |",
}
_ANY_KIND = {"more": 1, "much": 1, "greater": 1, "less": -1, "": 0}
_MULTIPLES = {"twice": 2, "double": 2, "triple": 3, "quadruple": 4, "half": 0.5}
_MULTIPLES |= {"doubled": 2, "tripled": 3, "quadrupled": 4, "halved": 0.5}

_MORE = r"(?:(?:more|less) (?:expensive|costly|populous)|more|less|[a-z]{3,}er)\b"
_AS = rf" {{1,3}}(?:as (?P<as>[a-z]+)|the (?P<the>[a-z]+)|(?P<more>{_MORE})|that of|(?=[$€£\d]))"
_RISE = r"increas\w+|ris(?:e|es|en|ing)|rose|gr[eo]w\w*|jump\w*|climb\w*|gain\w*|up|markup"
_FALL = r"decreas\w+|f[ae]ll\w*|drop\w*|declin\w+|reduc\w+|down|cut|discount|savings?|off"
_CHANGE = rf"(?:(?P<rise>{_RISE})|{_FALL})\b"
# The word is looked up, and Unicode's rules of case would let in a Turkish "TWİCE".
_MULTIPLE = re.compile(rf"\b(?P<word>(?a:twice|double|triple|quadruple|half)){_AS}", re.I)
_MULTIPLIED = re.compile(r"\b(?:doubled|tripled|quadrupled|halved)\b")
_TIMES = re.compile(rf"(?P<word> times|[x×]){_AS}")
_COMPARATIVE = re.compile(rf" {{1,3}}(?P<more>{_MORE})")
_CHANGE_AFTER = re.compile(rf" {{1,3}}(?:price )?{_CHANGE}")
_CHANGE_BEFORE = re.compile(rf"\b{_CHANGE}(?: by| of)? {{1,3}}$")
_PLAIN = re.compile(rf"\b(?:is|are|was|were) (?:much |far |the |clearly )?(?P<more>{_MORE})")
_HEDGE = re.compile(
    r"(?:\b(?:(?P<above>more than|(?:well |just )?over|at least)|(?P<below>less than"
    rf"|(?:just )?under|up to|at most)|{HEDGE}|close to|some) {{1,3}}|~)$",
    re.I,
)


class Relation(NamedTuple):
    kind: Kind
    start: int
    """Where its words begin, hedge included."""
    end: int
    amount: Fraction
    amount_span: tuple[int, int]
    """The words that give the amount, such as "about twice" or "20%"."""
    figure: Figure | None = None
    quality: str = ""
    """What is compared, such as "large". Empty for a change, and for "twice $5"."""
    way: int = 0
    """1 for a rise, -1 for a fall, where the words tell of a change."""
    hedge: Literal["", "about", "above", "below"] = ""

    def way_for(self, measure: str) -> int | None:
        """Whether it says greater (1), lesser (-1) or either; None if it is of another thing."""
        *degree, quality = self.quality.split() or [""]
        groups = _QUALITIES.get(measure, "||").split("|")
        ways: dict[str, int] = {}
        for direction, group in zip((1, -1, 0), groups, strict=True):
            ways |= dict.fromkeys(group.split(), direction)
        way = (ways | _ANY_KIND).get(quality)
        if way is None:
            return None
        is_reversed = degree == ["less"] or (self.kind == "times" and self.amount < 1)
        return self.way or (-way if is_reversed else way)


def relations(text: str) -> list[Relation]:
    """In order. A bare "is larger" counts only where nothing says by how much."""
    found = [*_in_words(text), *(c for figure in figures(text) if (c := _in_figures(text, figure)))]
    bare = ((match.span("more"), match["more"]) for match in _PLAIN.finditer(text))
    plain = [Relation("plain", *span, Fraction(0), span, quality=more) for span, more in bare]
    return sorted(found, key=lambda relation: relation.start) or plain


def _in_words(text: str) -> Iterator[Relation]:
    for match in _MULTIPLE.finditer(text):
        amount = Fraction(_MULTIPLES[match["word"].lower()])
        span, quality = match.span("word"), _quality(match)
        yield _hedged(Relation("times", *match.span(), amount, span, quality=quality), text)
    for match in _MULTIPLIED.finditer(text):
        amount = Fraction(_MULTIPLES[match[0]])
        way = 1 if amount > 1 else -1
        yield _hedged(Relation("times", *match.span(), amount, match.span(), way=way), text)


def _in_figures(text: str, figure: Figure) -> Relation | None:
    start, amount = figure.start, figure.value
    span = start, figure.end
    kind: Kind = "percent" if figure.percent else "difference"
    if times := _TIMES.match(text, figure.end):
        span = start, times.end("word")
        relation = Relation("times", start, times.end(), amount, span, figure, _quality(times))
        # "3 times $5" is a product.
        return _hedged(relation, text) if times[0].strip() != times["word"].strip() else None
    if more := _COMPARATIVE.match(text, figure.label_end):
        relation = Relation(kind, start, more.end(), amount, span, figure, more["more"])
        is_comparative = any(relation.way_for(measure) is not None for measure in _QUALITIES)
        return _hedged(relation, text) if is_comparative else None
    if not figure.percent:
        return None
    relation = _hedged(Relation(kind, *span, amount, span, figure), text)
    if after := _CHANGE_AFTER.match(text, figure.end):
        return relation._replace(end=after.end(), way=1 if after["rise"] else -1)
    if before := _CHANGE_BEFORE.search(text, max(0, relation.start - 24), relation.start):
        return relation._replace(start=before.start(), way=1 if before["rise"] else -1)
    return None


def _quality(match: re.Match[str]) -> str:
    return (match["as"] or match["the"] or match["more"] or "").lower()


def _hedged(relation: Relation, text: str) -> Relation:
    hedge = _HEDGE.search(text, max(0, relation.start - 20), relation.start)
    if not hedge:
        return relation
    return relation._replace(
        start=hedge.start(),
        amount_span=(hedge.start(), relation.amount_span[1]),
        hedge="above" if hedge["above"] else "below" if hedge["below"] else "about",
    )
