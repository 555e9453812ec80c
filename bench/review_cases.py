"""The questions of the real-model review benchmark, and how an answer to each is scored.

The sums and dates, and the rule for the AWS answers, were written before the first run.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench.aws import questions
from core.editing import without_citations
from core.evaluation.scoring import missing_facts
from core.knowledge.terms import terms

SUMS_AND_DATES = {
    "We have 17 seats at $23 each. What is the total?": "391",
    "What do 36 licences cost at $48 each?": "1728",
    "A plan costs $79 a month. What does it cost for 12 months?": "948",
    "We bought 145 units at $12.50 each. What is the total?": "1812.5",
    "What is 15% of $2,340?": "351",
    "An invoice of $860 gets 19% VAT. How much is the VAT?": "163.4",
    "A $1,250 order has a 12% discount. What is the price after the discount?": "1100",
    "A bill of $4,368 is split equally among 14 teams. What does each team pay?": "312",
    "What is the sum of three invoices of $1,284, $976 and $2,319?": "4579",
    "Our budget is $12,500 and we have spent $7,836. How much is left?": "4664",
    "An API allows 275 requests a minute. How many is that in 45 minutes?": "12375",
    "How many minutes are there in 37 hours?": "2220",
    "Each of 64 servers has 96 GB of memory. How many GB is that in all?": "6144",
    "On which day of the week was 4 March 2021?": "Thursday",
    "On which day of the week was 17 October 2019?": "Thursday",
    "On which day of the week was 9 June 2023?": "Friday",
    "On which day of the week was 25 January 2022?": "Tuesday",
    "How many days are there from 3 March 2024 to 19 April 2024?": "47",
    "How many days are there from 10 January 2023 to 2 March 2023?": "51",
    "A company was founded in 1987 and sold in 2019. After how many years was it sold?": "32",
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
