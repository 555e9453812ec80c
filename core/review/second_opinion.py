"""Ask for a draft's key dates and figures again, apart from the draft that made them up."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core import prompts
from core.case import Case
from core.checks.dates.written import MONTHS
from core.finding import Finding
from core.model import Reply, Usage
from core.replies import json_objects
from core.steps import Steps
from core.text.sentences import sentences

_MOST_FIGURES = 3
_TOLERANCE = 0.15
_STRENGTH = 0.4

_MONTH = f"(?:{'|'.join(MONTHS)})"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_FIGURE = re.compile(
    rf"(?<![\w.,/-])(?:(?P<date>(?:{_DAY} {_MONTH},? |{_MONTH} {_DAY},? |{_MONTH} )?"
    r"(?:1\d{3}|20\d{2})(?![\d%]|[.,]\d))"
    r"|(?P<amount>\d{1,3}(?:,\d{3}){1,5}|\d{1,15}(?:\.\d{1,6})?)"
    rf"(?: (?P<scale>{'|'.join(_SCALES)})|(?P<percent> ?%| percent))?)(?!\w|[.,]\d)"
)


@dataclass(frozen=True)
class _Claim:
    figure: re.Match[str]
    start: int
    statement: str


async def verify(case: Case, draft: str, steps: Steps) -> tuple[list[Finding], Usage]:
    """A disagreement is only a doubt: the second answer is as fallible as the first."""
    claims = list(_claims(draft, case.question.text))[:_MOST_FIGURES]
    if not claims:
        return [], Usage()
    replies = await steps.complete_each([prompts.ask_figure(case, c.statement) for c in claims])
    doubts: list[Finding] = []
    usage = Usage()
    for claim, reply in zip(claims, replies, strict=True):
        if isinstance(reply, Reply):
            usage += reply.usage
            doubts += _disagreement(claim, reply)
    return doubts, usage


def _claims(draft: str, question: str) -> Iterator[_Claim]:
    seen = {figure[0] for figure in _FIGURE.finditer(question)}
    for start, end in sentences(draft):
        sentence = draft[start:end]
        if "=" in sentence or "`" in sentence:  # calculations and code have checks of their own
            continue
        for figure in _FIGURE.finditer(sentence):
            if _is_key(figure) and figure[0] not in seen:
                seen.add(figure[0])
                before, after = sentence[: figure.start()], sentence[figure.end() :]
                statement = f"{_FIGURE.sub('…', before)}____{_FIGURE.sub('…', after)}"
                yield _Claim(figure, start + figure.start(), statement)


def _is_key(figure: re.Match[str]) -> bool:
    return bool(figure["date"] or figure["scale"] or figure["percent"]) or _amount(figure) >= 100


def _disagreement(claim: _Claim, reply: Reply) -> Iterator[Finding]:
    answer = next(json_objects(reply.text), {})
    value, measures = str(answer.get("value") or ""), str(answer.get("measures") or "")
    others = [o for o in _FIGURE.finditer(value) if bool(o["date"]) == bool(claim.figure["date"])]
    if others and not any(_agree(claim.figure, other) for other in others):
        yield Finding(
            check="verification",
            quote=claim.figure[0],
            start=claim.start,
            problem="Asked again without the draft, the model gave another figure.",
            evidence=f"It said {value}" + (f" ({measures})." if measures else "."),
            strength=_STRENGTH,
        )


def _agree(one: re.Match[str], other: re.Match[str]) -> bool:
    if one["date"]:
        parts = [set(re.findall(rf"\d+|{_MONTH}", figure[0])) for figure in (one, other)]
        return parts[0] <= parts[1] or parts[1] <= parts[0]
    return abs(_amount(one) - _amount(other)) <= _TOLERANCE * max(_amount(one), _amount(other))


def _amount(figure: re.Match[str]) -> float:
    return float(figure["amount"].replace(",", "")) * _SCALES.get(figure["scale"], 1)
