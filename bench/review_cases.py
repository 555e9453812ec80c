"""The questions of the real-model review benchmark, and how an answer to each is scored.

No rule was fitted to the sums and dates. Once one is, write new ones.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench.aws import questions
from core.evaluation.scoring import missing_facts
from core.knowledge.terms import terms
from core.text.editing import without_citations

SUMS_AND_DATES = {
    "A customer adds 29 users at $14 a user. How much do they pay?": "406",
    "We ordered 53 headsets for $67 apiece. What did they cost together?": "3551",
    "Hosting is $138 a month. What is that over 18 months?": "2484",
    "A courier charges $7.25 a parcel. What do 84 parcels cost?": "609",
    "What is 35% of $1,860?": "651",
    "How much is a 7% commission on a sale of $9,450?": "661.5",
    "A laptop of $1,480 is reduced by 15%. What does it cost now?": "1258",
    "Nine partners share a refund of $5,103 equally. How much does each get?": "567",
    "Add up the charges of $743, $1,958 and $3,067.": "5768",
    "An account had $8,200 of credit and used $3,647. What remains?": "4553",
    "A job exports 365 rows a second. How many rows is that in 48 seconds?": "17520",
    "How many seconds are there in 53 minutes?": "3180",
    "We keep 47 backups of 128 GB each. How many GB do they take?": "6016",
    "What weekday was 11 August 2020?": "Tuesday",
    "What weekday was 23 February 2018?": "Friday",
    "What weekday was 6 November 2024?": "Wednesday",
    "What weekday was 15 May 2021?": "Saturday",
    "A trial ran from 12 June 2022 to 27 July 2022. How many days is that?": "45",
    "How many days lie between 5 October 2021 and 14 December 2021?": "70",
    "A contract was signed in 1994 and ended in 2021. How many years did it last?": "27",
}

_YES_OR_NO = re.compile(r"(?:is|does|can)\b", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:no|not|cannot|never)\b|n['’]t\b", re.IGNORECASE)
_NO_ANSWER = re.compile(r"(?:sources?|documents?|I) do(?:es)?(?:n['’]t| not)", re.IGNORECASE)
_SHORT_REFERENCE = re.compile(r"(?:\w+ )?(\d[\d,.]*)(?: \w+){0,2}")
_ENOUGH_WORDS = 0.5


@dataclass(frozen=True)
class ReviewCase:
    group: str
    question: str
    is_right: Callable[[str], bool]


def cases(data: Path) -> list[ReviewCase]:
    sums = [
        ReviewCase("sums and dates", f"{question} {_form(question)}", partial(_holds, fact))
        for question, fact in SUMS_AND_DATES.items()
    ]
    return sums + [
        ReviewCase("AWS", item["question"], partial(_agrees, item["question"], item["answer"]))
        for item in questions(data)
    ]


def _form(question: str) -> str:
    is_date = re.search(r"\b(?:19|20)\d\d\b", question)
    return "Answer in one full sentence." if is_date else "Give the calculation in one line."


def _holds(fact: str, answer: str) -> bool:
    """In its last line, so that a right step under a wrong conclusion doesn't count."""
    lines = [line for line in answer.splitlines() if line.strip()]
    return bool(lines) and not missing_facts(lines[-1], [fact])


def _agrees(question: str, reference: str, answer: str) -> bool:
    """The expected fact is the reference's yes or no, its figure, or half of its own words."""
    answer = without_citations(answer).strip()
    if not answer or _NO_ANSWER.search(answer):
        return False
    if _YES_OR_NO.match(question):
        first_sentence = re.split(r"(?<=[.!])\s", answer)[0]
        return bool(_NEGATION.search(first_sentence)) == bool(_NEGATION.search(reference))
    if short := _SHORT_REFERENCE.fullmatch(reference):
        return not missing_facts(answer, [short[1]])
    expected = set(terms(reference)) - set(terms(question))
    return len(expected & set(terms(answer))) >= _ENOUGH_WORDS * len(expected)
