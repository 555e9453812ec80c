"""Ask for a draft's key dates and figures again, apart from the draft that made them up."""

import re
from collections.abc import Iterator
from math import isclose
from typing import NamedTuple

from core.case import Case
from core.finding import Finding
from core.model import Reply, Usage
from core.prompts import reviewing
from core.replies import json_objects
from core.steps import Steps
from core.text.dates import Date, dates, outline
from core.text.editing import replace
from core.text.figures import Figure, figures
from core.text.sentences import Span, sentences

_MOST_FIGURES = 3
_TOLERANCE = 0.15
_STRENGTH = 0.4
_PART_OF_A_NAME = re.compile(r"[\w.,/-]")


class _Blank(NamedTuple):
    """A date or figure of the draft, to be asked for again."""

    stated: Date | Figure
    quote: str
    start: int
    sentence: str
    """With ____ in its place, and an ellipsis for each other one."""


async def verify(case: Case, draft: str, steps: Steps) -> tuple[list[Finding], Usage]:
    """A disagreement is only a doubt: the second answer is as fallible as the first."""
    blanks = list(_blanks(draft, case.question.text))[:_MOST_FIGURES]
    if not blanks:
        return [], Usage()
    replies = await steps.complete_each([reviewing.ask_figure(case, b.sentence) for b in blanks])
    answered = [(b, r) for b, r in zip(blanks, replies, strict=True) if isinstance(r, Reply)]
    doubts = [doubt for blank, reply in answered for doubt in _disagreement(blank, reply)]
    return doubts, sum((reply.usage for _, reply in answered), Usage())


def _stated(text: str) -> dict[Span, Date | Figure]:
    """The dates with a year and the figures in digits, in order. A currency sign stays outside."""
    dated = [date for date in dates(text) if date.year]
    found: dict[Span, Date | Figure] = {(date.start, date.end): date for date in dated}
    for figure in figures(outline(text, dated)):
        start = figure.start + figure.text.index(figure.digits)
        before, after = text[start - 1 : start], text[figure.end : figure.end + 1]
        is_a_name = _PART_OF_A_NAME.match(before) or after.isalpha()
        is_an_address = figure.digits.count(".") > 1
        if not (figure.in_words or is_a_name or is_an_address):
            found[start, figure.end] = figure
    return dict(sorted(found.items()))


def _blanks(draft: str, question: str) -> Iterator[_Blank]:
    seen = {question[start:end] for start, end in _stated(question)}
    for start, end in sentences(draft):
        sentence = draft[start:end]
        if "=" in sentence or "`" in sentence:  # calculations and code have checks of their own
            continue
        found = _stated(sentence)
        for span, stated in found.items():
            is_key = isinstance(stated, Date) or stated.percent or stated.value >= 100
            if is_key and (quote := sentence[slice(*span)]) not in seen:
                seen.add(quote)
                asked = replace(sentence, dict.fromkeys(found, "…") | {span: "____"})
                yield _Blank(stated, quote, start + span[0], asked)


def _disagreement(blank: _Blank, reply: Reply) -> Iterator[Finding]:
    answer = next(json_objects(reply.text), {})
    value, measures = str(answer.get("value") or ""), str(answer.get("measures") or "")
    others = [other for other in _stated(value).values() if type(other) is type(blank.stated)]
    if others and not any(_agree(blank.stated, other) for other in others):
        yield Finding(
            check="verification",
            quote=blank.quote,
            start=blank.start,
            problem="Asked again without the draft, the model gave another figure.",
            evidence=f"It said {value}" + (f" ({measures})." if measures else "."),
            strength=_STRENGTH,
        )


def _agree(one: Date | Figure, other: Date | Figure) -> bool:
    if isinstance(one, Figure):
        return isinstance(other, Figure) and isclose(one.value, other.value, rel_tol=_TOLERANCE)
    return isinstance(other, Date) and (one.agrees_with(other) or other.agrees_with(one))
