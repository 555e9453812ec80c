"""A run that was corrected once, snapshot by snapshot."""

from core.finding import Finding, Verdict
from core.knowledge.source import Source
from core.run import Change, Event, Run

REFUNDS = Source(
    number=1,
    title="Billing handbook",
    location="Refunds",
    document="billing/handbook.md",
    url="https://docs.example.com/billing#refunds",
    text="Annual plans can be refunded within 30 days of purchase. Monthly plans can't.",
)
PRICES = Source(number=2, title="Prices", document="prices.xlsx", text="Team: $15 a seat.")
WRONG = "Annual plans can be refunded **within 60 days** of purchase [1]. Monthly plans can't [1]."
RIGHT = WRONG.replace("60", "30")
FINDING = Finding(
    check="figures",
    quote="within 60 days",
    problem="The source gives another figure.",
    evidence='Billing handbook › Refunds says "within 30 days of purchase".',
    fix="within 30 days",
    grade="error",
)
VERDICT = Verdict(
    decision="revise",
    risk=0.9,
    findings=(FINDING,),
    sources=(REFUNDS,),
    label="checked against 1 source",
)

_EVENTS = (
    Event(stage="generate_draft", draft=WRONG, model="writer-1"),
    Event(stage="review", decision="revise", feedback="The window is wrong.", findings=(FINDING,)),
    Event(
        stage="revise",
        draft=RIGHT,
        changes=(Change(before="refunded within 60 days", after="refunded within 30 days"),),
    ),
    Event(stage="review", decision="pass", checked=("figures", "citations"), model="reviewer-1"),
    Event(stage="finalize", draft=RIGHT),
)
STARTED = Run(id="r1", topic="Can I get a refund on my plan?", mode="answer")
WRITING = STARTED.but(answer="Annual plans can", sources=(REFUNDS, PRICES))
REVIEWING = WRITING.but(stage="review", answer=WRONG, cited=(1,), events=_EVENTS[:1])
REVISING = REVIEWING.but(stage="revise", events=_EVENTS[:2])
CORRECTED = REVISING.but(
    stage="finalize",
    outcome="corrected",
    answer=RIGHT,
    revisions=1,
    events=_EVENTS,
    label="checked against 1 source",
)
UNRESOLVED = REVISING.but(
    outcome="unresolved", open_findings=(FINDING,), reason="The revisions are used up."
)
CLARIFYING = STARTED.but(mode="reply", answer="Which plan?", clarifying=True).ended("declined")
FAILED = WRITING.but(outcome="failed", answer="", reason="The model is out of reach.")
