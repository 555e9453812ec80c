"""A run: one question on its way through the loop. Every snapshot is a whole `Run`."""

from typing import Literal

from core.finding import Finding
from core.knowledge.source import Source
from core.model import Usage
from core.review.claims import Claim
from core.value import Value

Stage = Literal["generate_draft", "review", "revise", "finalize"]
Outcome = Literal[
    "passed", "corrected", "unresolved", "unreviewed", "declined", "failed", "cancelled"
]


class Change(Value):
    """Words of the previous draft, and what replaced them."""

    before: str
    after: str


class PageChange(Value):
    """Sentences of a document, and what replaced them. Either side may be empty."""

    page: str
    url: str | None = None
    before: str
    after: str

    @property
    def sides(self) -> list[tuple[str, str]]:
        """Those that have text, each under its name."""
        names = ("Was", "Now") if self.before and self.after else ("Removed", "Added")
        return [pair for pair in zip(names, (self.before, self.after), strict=True) if pair[1]]


class Disagreement(Value):
    """Two pages that contradict each other, each cut down to its sentence."""

    one: Source
    other: Source

    @property
    def sides(self) -> tuple[Source, Source]:
        return self.one, self.other


class Receipted(Value):
    """An answer with its evidence."""

    answer: str
    claims: tuple[Claim, ...] = ()
    sources: tuple[Source, ...] = ()


class Outdated(Value):
    """How a change to the documents overturned an answer."""

    at: float
    changes: tuple[PageChange, ...]
    problems: tuple[str, ...] = ()
    """The reviewer's words."""
    correction: Receipted | None = None
    """A new answer from the documents as they are now, if one passed review."""
    label: str = ""
    """What was checked of the correction."""
    announced: bool = False
    """Whether it is posted in the answer's thread. After a mass change, most are only labelled."""


class Event(Value):
    """A stage that has ended."""

    stage: Stage
    draft: str | None = None
    """The text after `generate_draft`, `revise` or `finalize`."""
    decision: Literal["pass", "revise", "unreviewed"] | None = None
    feedback: str | None = None
    findings: tuple[Finding, ...] = ()
    """For a review: what it holds against the draft."""
    checked: tuple[str, ...] = ()
    """For a review: what was looked at, in words for people."""
    claims: tuple[Claim, ...] = ()
    """For a review with sources: what it established about each sentence."""
    disagreements: tuple[Disagreement, ...] = ()
    changes: tuple[Change, ...] = ()
    """For a revision: the sentences that changed, in order."""
    model: str | None = None
    """None where code did the stage alone."""
    cut_off: bool = False


class Lookup(Value):
    """One round of looking further, after the first search."""

    searches: tuple[str, ...] = ()
    """A model's words: untrusted."""
    pages: tuple[str, ...] = ()
    """The titles of the pages that were read whole."""
    in_reference: bool = False
    """The searches went to the reference, not to the documents."""


class Amendment(Value):
    """What staff did to an answer. The run's `answer` is then theirs, and its events stay."""

    kind: Literal["approved", "corrected", "removed"]
    by: str
    """A display name: untrusted."""


class SearchScope(Value):
    """What a run may be answered from."""

    collections: tuple[str, ...] | None = None
    """None stands for all."""
    documents_only: bool = False


class Run(Value):
    id: str
    topic: str
    """The question's text."""
    mode: str
    scope: SearchScope | None = None
    """None until a chat or follow-up run has begun, and for one that an earlier release stored."""
    stage: Stage | Literal["queued"] = "generate_draft"
    """The stage under way."""
    outcome: Outcome | None = None
    """None until the run has ended."""
    answer: str = ""
    """The newest draft, and at the end the one that ships. Markdown from a model: untrusted."""
    revisions: int = 0
    """Revisions that have ended."""
    max_revisions: int = 2
    sources: tuple[Source, ...] = ()
    """What the writer was given. For a declined or failed run, the nearest passages."""
    cited: tuple[int, ...] = ()
    """The numbers of the sources that the answer cites or rests on."""
    claims: tuple[Claim, ...] = ()
    """The sentences of the answer that ships, with their evidence. Empty without sources."""
    unanswered: tuple[str, ...] = ()
    """The parts of the question that the documents don't answer, in the writer's words."""
    lookups: tuple[Lookup, ...] = ()
    events: tuple[Event, ...] = ()
    open_findings: tuple[Finding, ...] = ()
    """What still stands against the answer that ships."""
    reason: str = ""
    """Why the run ended unresolved, unreviewed, declined, failed or cancelled."""
    label: str = ""
    """What was really checked, such as "2 of 2 statements backed by 1 page"."""
    notes: tuple[str, ...] = ()
    """What the asker should know about their input, such as a file that was not read."""
    for_customer: bool = False
    """The answer is paste-ready: it holds no `[n]`, and its sources go in the review message."""
    clarifying: bool = False
    """The question was too vague to search, and the answer asks for more."""
    small_talk: bool = False
    """The message asked for nothing, so declining it leaves no gap."""
    uncovered: bool = False
    """The documents should have had the answer, and it came from general knowledge instead."""
    follows: str | None = None
    """The id of the run that this one follows."""
    dispute: Literal["upheld", "corrected"] | None = None
    """What became of an earlier answer, if the asker said that it was wrong."""
    corrects: tuple[str, ...] = ()
    """The ids of the earlier runs whose answers this one found wrong."""
    corrected_by: str | None = None
    """The id of a later run that found this answer wrong."""
    outdated: Outdated | None = None
    """Set once a change to the documents has made this answer wrong."""
    staffed: bool = False
    """The channel has staff, who can be called and can amend the answer."""
    amendment: Amendment | None = None
    usage: Usage = Usage()

    @property
    def cited_sources(self) -> tuple[Source, ...]:
        return tuple(source for source in self.sources if source.number in self.cited)

    @property
    def current_answer(self) -> str:
        """The correction, if the documents have overturned the answer and there is one."""
        correction = self.outdated and self.outdated.correction
        return correction.answer if correction else self.answer

    @property
    def reviews(self) -> tuple[Event, ...]:
        return tuple(event for event in self.events if event.stage == "review")

    def after(self, event: Event, usage: Usage, **changes: object) -> "Run":
        return self.but(events=(*self.events, event), usage=self.usage + usage, **changes)

    def ended(self, outcome: Outcome, reason: str = "") -> "Run":
        return self.but(stage="finalize", outcome=outcome, reason=reason)

    @property
    def can_retry(self) -> bool:
        return self.outcome in ("unreviewed", "failed", "cancelled") and not self.amendment

    @property
    def is_miss(self) -> bool:
        """The asker is left without an answer to rely on, so "Ask a person" comes first."""
        is_needless = self.clarifying or self.small_talk
        return self.outcome in ("declined", "unresolved") and not is_needless
