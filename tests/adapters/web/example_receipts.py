"""A run and a verdict with a sentence of each status."""

from core.finding import Finding, Verdict
from core.review.claims import Claim, Quote
from core.text.sentences import sentences
from tests.adapters.web.example_run import CORRECTED, FINDING, PRICES, REFUNDS

ANNUAL = Quote(source=1, quote="Annual plans can be refunded within 30 days of purchase.")
MONTHLY = Quote(source=1, quote="Monthly plans can't.")
SEAT = Quote(source=2, quote=PRICES.text)
HANDBOOK = REFUNDS.but(
    text="Invoices are sent on the first working day of each month. " * 40
    + REFUNDS.text
    + " Refunds go back to the card that paid." * 40
)


def claims_of(text, *receipts):
    """A receipt is a status and its quotes. Sentences beyond the last one are backed."""
    rest = iter(receipts)
    return tuple(
        Claim(text=text[start:end], status=status, evidence=evidence)
        for start, end in sentences(text)
        for status, *evidence in [next(rest, ("backed", ANNUAL))]
    )


def answered(text, *receipts):
    claims = claims_of(text, *receipts)
    return CORRECTED.but(answer=text, claims=claims, sources=(HANDBOOK, PRICES), cited=(1, 2))


RECEIPTED = answered(
    "Happy to help. Annual plans can be refunded **within 30 days** of purchase [1]. "
    "Monthly plans can't [1]. A seat costs $12 [2]. Refunds take a week.",
    ("exempt",),
    ("backed", ANNUAL),
    ("matched", MONTHLY),
    ("faulty", SEAT),
    ("unbacked",),
).but(
    outcome="unresolved",
    label="2 of 4 statements backed by 1 page",
    open_findings=(Finding(check="figures", quote="$12", problem="The source says $15."),),
)

LETTER = "Hi Sam!\nYou paid on 3 May. We refund annual plans within 60 days. Monthly plans can't."
CHECKED = Verdict(
    decision="revise",
    risk=0.9,
    findings=(FINDING,),
    sources=(HANDBOOK,),
    claims=claims_of(LETTER, ("exempt",), ("exempt",), ("faulty", ANNUAL), ("backed", MONTHLY)),
    corrected=LETTER.replace("60", "30"),
    label="1 of 2 statements backed by 1 page",
)
