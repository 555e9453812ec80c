"""A desk that holds what a test puts in it."""

from core.desk.approved import Approved, ApprovedVersion, Scope, channel_collection
from core.desk.calls import CallState
from core.desk.messages import Person, StaffReply
from core.desk.overview import Day, Gap, ListedCall, OutdatedRun, RunLine, Trace, Wording
from core.knowledge.catalogue import Listing, SourceStatus
from core.knowledge.source import Source
from core.run import Disagreement, Outdated, PageChange, Receipted
from tests.adapters.web.example_run import CORRECTED

NOON = 1_800_014_400.0
LINE = RunLine(
    id="r1",
    asked_at=NOON,
    platform="slack",
    channel="C1",
    mode="answer",
    outcome="corrected",
    question=CORRECTED.topic,
    answer=CORRECTED.answer,
    tokens=1200,
    seconds=3.25,
    ups=2,
    downs=1,
    private=False,
)
APPROVED = Approved(
    id="a1",
    question="Refunds?",
    answer="30 days.",
    collection="default",
    author="Support",
    approved_at=NOON,
)
LISTING = Listing(
    collection="default",
    path="billing.md",
    shelf="docs",
    title="Billing",
    passages=3,
    state="ready",
    error=None,
    indexed_at=NOON,
)


class StagedDesk:
    def __init__(self):
        self.synced = []
        self.lines, self.traces, self.counted, self.open_gaps = [], {}, {}, []
        self.waiting, self.answers, self.listings, self.held_examples = [], [], [], []
        self.overturned, self.pairs = [], []

    def fill(self, text):
        """One of everything, with `text` wherever a person or a model writes."""
        line = LINE.but(question=text, answer=text)
        side = Source(text=text, title=text, url="javascript:alert(1)")
        change = PageChange(page=text, url=side.url, before=text, after=f"{text}!")
        outdated = Outdated(
            at=NOON, changes=(change,), correction=Receipted(answer=text, sources=(side,))
        )
        self.overturned = [OutdatedRun(line=line, outdated=outdated)]
        self.pairs = [Disagreement(one=side, other=side)]
        run = CORRECTED.but(topic=text, answer=text, outdated=outdated)
        person = Person(name=text)
        call = CallState(called_at=NOON, claimed_by=person, problem=text)
        call = call.but(replies=(StaffReply(number=1, by=person, text=text),))
        wording = Wording(id="w1", question=text, count=1, run_id="r1", answer=text)
        wordings = (wording, wording.but(id="w2", reasons=(text,), open_parts=(text,)))
        self.lines = [line]
        self.traces = {"r1": Trace(line=line, run=run, reasons=(text,), call=call)}
        self.counted = {0: {"outcomes": {"passed": 3}, "ups": 2, "tokens": 9, "mean_seconds": 2}}
        self.open_gaps = [
            Gap(id="g1", question=text, count=2, last_asked_at=NOON, wordings=wordings)
        ]
        self.waiting = [ListedCall(line=line, asker=person, call=call)]
        texts = dict.fromkeys(("question", "answer", "author", "reason"), text)
        self.answers = [APPROVED.but(state="suspended", documents=(text,), **texts)]
        self.synced = [SourceStatus(kind="notion", address=text, collection="hr", error=text)]
        self.listings = [LISTING.but(path=f"{text}.md", title=text, state="stale", error=text)]

    async def runs(self, wanted, *, limit):
        return self.lines[:limit]

    async def trace(self, run_id):
        return self.traces.get(run_id)

    async def days(self, count):
        ages = reversed(range(count))
        return [Day(start=NOON - (age + 0.5) * 86_400, **self.counted.get(age, {})) for age in ages]

    async def gaps(self, *, limit):
        return self.open_gaps[:limit]

    async def gap(self, gap_id):
        return next((gap for gap in self.open_gaps if gap.id == gap_id), None)

    async def calls(self, *, limit, waiting=True):
        return self.waiting[:limit]

    async def outdated(self, *, limit):
        return self.overturned

    async def disagreements(self, *, limit):
        return self.pairs

    async def names(self, keys):
        return {}

    async def consequences(self, run_id, scopes):
        return []

    async def history(self, approved_id):
        versions = (a.model_dump() | {"at": NOON, "by": a.author} for a in self.answers)
        return [ApprovedVersion.model_validate(version) for version in versions]

    async def scopes(self, *channels):
        names = ["default", *(channel_collection(*each.split(":")) for each in channels)]
        return [Scope(collection=name, label=name, readers=f"Readers of {name}.") for name in names]

    async def approved(self):
        return self.answers

    async def approve(self, question, answer, collection, **_):
        return APPROVED.but(question=question, answer=answer, collection=collection)

    async def sources(self):
        return self.synced

    async def documents(self):
        return self.listings

    async def export(self, wanted):
        for line in self.lines:
            if isinstance(line, Exception):
                raise line
            yield line

    async def examples(self):
        return self.held_examples
