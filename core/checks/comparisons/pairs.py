"""The two figures that a comparison is about, where the wording leaves no doubt of it."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from core.checks.comparisons.relations import Relation, relations
from core.checks.reading.assertions import Sentence, own_words, with_lead_in
from core.text.dates import dates, outline
from core.text.figures import Figure, figures

_LEAD_IN = 2
_FUNCTION_WORDS = re.compile(
    r"(?:and|or|so|but|an?|the|in|on|at|to|of|for|from|by|with|per|than|vs|versus|is|as|was|has"
    r"|are|were|while|whereas|which|that|its?|this"
    r"|last|now|today|each|compared|against|overall|before|after)?"
)
_CONCLUDES = re.compile(
    r"(?:\b(?:so|therefore|thus|hence|making|meaning|(?:which|that|this) (?:is|was|makes|means))\b"
    r"|\bthat['’]s|[,(—–](?= {0,3}(?:or |an? |\Z)))(?P<subject>[^.;:\d]{0,60})\Z",
    re.I,
)
_SOMETHING_ELSE = re.compile(
    r"\b(?:if|when|unless|not|never|would|could|might|may|can|should|must|need\w*|but|yet|although"
    r"|also|another|further|additional|extra|next|then|(?-i:plus)|adjust\w+|inflation|real terms"
    r"|annual(?:ly|ized|ised)|compound\w*|average|CAGR|per (?:capita|GB|TB|unit))\b"
    r"|n['’]t\b|[=+×*÷]",
    re.I,
)
_RATE_OF_CHANGE = re.compile(r" ?(?:a|per|each|every) (?:year|month|quarter|week|day)\b")
_LEADS_TO_FIGURES = re.compile(r"(?: (?:in|last|this) \w+)?[ ,(]*")
_LEADS_TO_CLAIM = re.compile(
    r"(?:[ /][\w-]++){0,4}? *+(?:[,(—–.]|is|was) *+"
    r"(?:(?:which|that|this)(?: is| was|['’]s) |so it )?(?:an? +)?",
    re.I,
)
_SHOWS_FIGURES = re.compile(r"[^,;.]{0,50}[(:,] ?")
_VERSUS = re.compile(r"(?: \w+)? (?:vs\.?|versus|against|compared (?:to|with)) ")
_NEXT_WORD = re.compile(r" +([a-z]+)")
_NAME = re.compile(r"\b[A-Z][\w-]*")
_NO_NAME = {"The", "A", "An", "It", "Its", "So", "That", "This", "In", "At", "With", "Our", "Your"}
_NO_NAME |= {"City", "Plan", "Greater", "Therefore", "Thus", "By", "While", "I", "We", "You"}
_CLAUSE_BREAK = re.compile(
    r"[,;.\n]|\b(?:and|or|while|whereas|but|vs|versus|against|than|compared)\b"
)
_PERIOD = re.compile(
    r"(?:/|\b(?:per|an?|each) )(day|week|mo(?:nth)?|y(?:ea)?r)\b"
    r"|\b(daily|weekly|monthly|yearly|annual)",
    re.I,
)
_PER = re.compile(r"(?:/|\bper )([a-z]+)|\beach\b", re.I)
_ADDED_ON = re.compile(
    r"\b(?:fees?|shipping|tax|tip|discount|deposit|surcharge|add-on|credit|budget)\b", re.I
)
_PER_YEAR = {"d": 365, "w": 52, "m": 12, "y": 1, "a": 1}


class Operand(NamedTuple):
    figure: Figure
    clause: tuple[int, int]
    """The words that say what the figure is of."""
    names: frozenset[str]
    per_year: int
    """12 for a figure that is given per month, and 0 for one that has no period."""
    per: frozenset[str]
    """What else it is given per, such as a user."""

    @property
    def measure(self) -> str:
        figure = self.figure
        if figure.currency or figure.percent:
            return "money" if figure.currency else "percent"
        return figure.unit.dimension if figure.unit else "count"

    @property
    def value(self) -> Fraction:
        return self.figure.value * (self.figure.unit.sizes[0] if self.figure.unit else 1)


class Comparison(NamedTuple):
    passage: Sentence
    relation: Relation
    first: Operand
    second: Operand
    way: int
    """1 if the relation says greater, -1 if lesser, 0 if its words allow either."""
    subject: Operand | None = None
    """The one that the relation is made of, if that can be told."""


def comparisons(text: str) -> Iterator[Comparison]:
    sentences = own_words(text)
    for index, sentence in enumerate(sentences):
        if len(relations(sentence.text)) != 1:
            continue
        for back in range(min(index, _LEAD_IN) + 1):
            passage = with_lead_in(sentences[index - back : index + 1], text)
            found = relations(passage.text)
            shape = outline(passage.text, [d for d in dates(passage.text) if d.month])
            given = [
                figure
                for figure in figures(shape)
                if not (figure.is_year or figure.digits.lower() == "one")
                and not found[-1].start <= figure.start < found[-1].amount_span[1]
            ]
            if len(given) < 2:
                continue
            is_in_sentence = found[0].start >= sentence.start - passage.start
            is_clear = len(given) == 2 and len(found) == 1 and is_in_sentence
            if is_clear and (comparison := _comparison(passage, found[0], *given)):
                yield comparison
            break


def _comparison(
    passage: Sentence, relation: Relation, one: Figure, other: Figure
) -> Comparison | None:
    text = passage.text
    first, second = _operands(text, relation, one, other)
    way = relation.way_for(first.measure)
    if way is None or not _are_alike(first, second) or _SOMETHING_ELSE.search(text):
        return None
    if relation.kind == "difference" and not _is_gap(relation, first):
        return None
    comparison = Comparison(passage, relation, first, second, way)
    if relation.way:
        later = _changed_to(text, relation, first, second)
        return comparison._replace(subject=later) if later else None
    if _compares_another_thing(text, relation):
        return None
    if one.start < relation.start < other.start:
        is_direct = _stands_between(text, relation, one, other)
        return comparison._replace(subject=first) if is_direct else None
    if relation.end <= one.start:
        is_shown = _SHOWS_FIGURES.fullmatch(text, relation.end, one.start)
        is_paired = _VERSUS.fullmatch(text, one.label_end, other.start)
        return comparison if is_shown and is_paired else None
    return _concluded(comparison)


def _concluded(comparison: Comparison) -> Comparison | None:
    """Where the relation follows both figures, it must be drawn from them."""
    passage, relation, first, second, *_ = comparison
    text = passage.text
    link = _CONCLUDES.search(text[: relation.start], second.figure.label_end)
    added_on = [set(_ADDED_ON.findall(text[slice(*each.clause)])) for each in (first, second)]
    if not link or (added_on[0] != added_on[1] and not (first.names and second.names)):
        return None
    # A third party, as in "so Ann has twice as many", brings a figure of its own.
    named = _names(link["subject"])
    if not named | _names(text[relation.end :]) <= first.names | second.names:
        return None
    owners = [a for a, b in ((first, second), (second, first)) if named & (a.names - b.names)]
    return comparison._replace(subject=owners[0] if len(owners) == 1 else None)


def _operands(text: str, relation: Relation, one: Figure, other: Figure) -> tuple[Operand, Operand]:
    """Each figure's clause reaches to the break between them, or to the relation."""
    if one.start < relation.start < other.start:
        clauses = (0, relation.start), (relation.end, len(text))
    else:
        found = _CLAUSE_BREAK.search(text, one.label_end, other.start)
        found = found or re.compile(r"\b(?:to|from)\b").search(text, one.label_end, other.start)
        middle = found.start() if found else one.label_end
        link = _CONCLUDES.search(text[: relation.start], other.label_end)
        clauses = (0, middle), (middle, link.start() if link else len(text))
    return _operand(text, one, *clauses[0]), _operand(text, other, *clauses[1])


def _operand(text: str, figure: Figure, start: int, end: int) -> Operand:
    words = f"{text[start : figure.start]} {text[figure.label_end : end]}"
    period = _PERIOD.search(text, figure.label_end, end) or _PERIOD.search(words)
    per_year = _PER_YEAR[(period[1] or period[2])[0].lower()] if period else 0
    per = frozenset(_PER.findall(_PERIOD.sub("", words)))
    return Operand(figure, (start, end), _names(words), per_year, per)


def _names(words: str) -> frozenset[str]:
    return frozenset(_NAME.findall(words)) - _NO_NAME


def _noun(figure: Figure) -> str:
    is_none = any(map(_FUNCTION_WORDS.fullmatch, (figure.noun, figure.noun + "s")))
    return "" if is_none else figure.noun


def _are_alike(first: Operand, second: Operand) -> bool:
    one, other = first.figure, second.figure
    if first.measure != second.measure or one.currency != other.currency:
        return False
    # In "from 2 to 3 million" the scale is both figures'.
    if not (one.value and other.value) or (one.scale == 1 < other.scale and one.value < 1000):
        return False
    nouns = {_noun(one), _noun(other)} - {""}
    are_people = nouns <= {"people", "resident", "inhabitant"}
    return first.measure != "count" or len(nouns) < 2 or are_people


def _is_gap(relation: Relation, operand: Operand) -> bool:
    gap, figure = relation.figure, operand.figure
    return gap is not None and (gap.currency, gap.unit) == (figure.currency, figure.unit)


def _changed_to(text: str, relation: Relation, first: Operand, second: Operand) -> Operand | None:
    """The later figure of "from A to B" or "to B from A", with the relation right beside them."""
    one, other = first.figure, second.figure
    lead = re.search(r"\b(from|to) (?:\w+ )? {0,2}$", text[: one.start], re.I)
    link = re.fullmatch(r"[^.;]{0,30}?\b(from|to) (?:\w+ )? {0,2}", text[one.end : other.start])
    is_a_rate = _RATE_OF_CHANGE.match(text, relation.end)
    if not (lead and link) or lead[1].lower() == link[1] or is_a_rate:
        return None
    if relation.start < one.start:
        is_beside = _LEADS_TO_FIGURES.fullmatch(text, relation.end, lead.start())
    elif re.match(r" (?:in|of|on|for|over|from) ", text[relation.end :]) or "range" in text:
        return None
    else:
        is_beside = _LEADS_TO_CLAIM.fullmatch(text, other.end, relation.start)
    return (second if link[1] == "to" else first) if is_beside else None


def _compares_another_thing(text: str, relation: Relation) -> bool:
    """As in "$10 and $15, so you get twice as much storage"."""
    word = _NEXT_WORD.match(text, relation.end)
    if not word or _FUNCTION_WORDS.fullmatch(word[1]):
        return False
    return word[1].removesuffix("s") not in text[: relation.start]


def _stands_between(text: str, relation: Relation, one: Figure, other: Figure) -> bool:
    """As in "$30 is twice $10", or "Pro, at $30, costs twice as much as Basic at $10"."""
    before, after = text[one.label_end : relation.start], text[relation.end : other.start]
    says = re.fullmatch(
        r"(?:[ /][a-z]+){0,5}\)?(?:,? (?:[\w'’]+ ){0,4}?(?:is|was|are|costs?|has)|,)? +", before
    )
    against = re.fullmatch(
        r"(?:(?: \w+)? (?:as|than|of)(?: (?!and|so|who|which)[\w'’]+){0,6}"
        r"(?:,? at|,? with|,? which (?:has|costs|is)|,)?)? *(?:\((?:[a-z ]{1,30}[,:] )?)?",
        after,
    )
    goes_on = re.match(r"(?: \w+)? (?:ago|earlier|later)", text[other.label_end :])
    return bool(says and against and not goes_on)
