"""A case: the question and the evidence, which the writer, reviewer and reviser all share."""

from typing import Literal

from core.checks.draft import Draft
from core.knowledge.source import Source
from core.model import ModelInfo
from core.modes.mode import Mode
from core.question import Question
from core.value import Value

MOST_LOOKUPS = 2
"""How often the writer may look again."""

# A summary or translation is meant to use other words than its source.
_WORD_FOR_WORD_CHECKS = ("support", "negation", "citations")
# Not `support`, which would take a mode's analogy or plot for an invention.
_DOCUMENTS_ONLY_CHECKS = ("citations", "facts", "negation")


class Case(Value):
    """The caller fills in the first group of fields, and the loop the rest."""

    question: Question
    mode: Mode
    model: ModelInfo
    about: str = ""
    """The operator's few lines on the team and its product."""
    reply_mode: Mode | None = None
    """The mode to change to if the asker turns out to want a reply to a customer."""
    reference: Literal["off", "ready", "found", "nothing", "down"] = "off"
    """`ready` if a search can reach the reference. The rest say how looking there ended."""

    sources: tuple[Source, ...] = ()
    """Best first. `core.window.fit` numbers those that there is room for."""
    nearest: tuple[Source, ...] = ()
    """What search found, whether or not it covers the question."""
    searched: bool = False
    is_far_off: bool = False
    """By the first search's own measure, no source is about the question."""
    is_general: bool = False
    """The writer has turned from the documents to general knowledge."""
    is_disputed: bool = False
    """The asker says that the last answer is wrong."""
    overturns: bool = False
    """The writer says so too."""
    to_read: tuple[Source, ...] = ()
    """The sources whose pages the writer has asked for."""
    articles: tuple[str, ...] = ()
    """What the writer would look up in the reference."""
    unanswered: tuple[str, ...] = ()
    by_person: bool = False
    """The text under review is a person's, who knows the facts of their own case."""

    @property
    def transforms(self) -> bool:
        """The task is to summarise, translate or rewrite its sources, not to look something up."""
        return any(source.kind in ("thread", "pasted") for source in self.sources)

    @property
    def needs_sources(self) -> bool:
        return self.question.documents_only

    @property
    def searches(self) -> bool:
        return self.mode.searches or self.needs_sources

    @property
    def is_small(self) -> bool:
        return self.model.small or self.model.trial

    @property
    def writer_decides(self) -> bool:
        """Whether the sources answer the question. For a small model, search decides."""
        has_documents = self.searches and (self.searched or bool(self.sources))
        return has_documents and not (self.is_small or self.is_general or self.transforms)

    def may_look(self, rounds: int) -> bool:
        return self.writer_decides and rounds < MOST_LOOKUPS

    def may_dispute(self, rounds: int) -> bool:
        is_first_try = not (rounds or self.is_disputed or self.is_general or self.transforms)
        return is_first_try and self.question.earlier is not None and not self.is_small

    @property
    def may_turn_to_a_reply(self) -> bool:
        is_open = self.mode.searches and not (self.mode.for_customer or self.question.uninvited)
        return is_open and self.reply_mode is not None

    @property
    def may_hold_instructions(self) -> bool:
        """Beside a customer's message, the question may hold the words of the agent who replies."""
        is_the_customers = self.question.from_customer or self.question.from_outsider
        return self.mode.for_customer and not (is_the_customers or self.is_small)

    @property
    def goes_on_with_a_reply(self) -> bool:
        earlier = self.question.earlier
        return self.may_hold_instructions and earlier is not None and earlier.for_customer

    @property
    def awaits_reference(self) -> bool:
        """A customer's message is another person's, so none of its words may leave."""
        is_from_memory = self.mode.verifies and not self.sources
        is_theirs = self.mode.for_customer or self.question.from_customer
        return self.reference == "ready" and is_from_memory and not is_theirs

    @property
    def may_name_articles(self) -> bool:
        """Search words leave the company, so they come only from a prompt of the asker's words."""
        question = self.question
        holds_more = question.history or question.attachments or question.images
        return self.awaits_reference and not (holds_more or self.writer_decides or self.is_far_off)

    @property
    def by_reference(self) -> bool:
        """The sources were looked up to check the draft, which wasn't written from them."""
        return self.reference == "found"

    @property
    def asks_receipts(self) -> bool:
        """A small model can't give them, and a summary or translation is judged as a whole."""
        return bool(self.sources) and not self.is_small and not self.transforms

    @property
    def tends_to_copy(self) -> bool:
        """Asked to correct a sentence, a small model copies from the sources or the draft."""
        return self.is_small and bool(self.sources)

    @property
    def draft_tokens(self) -> int:
        """A revision must have room for the evidence and two drafts."""
        return min(self.mode.max_tokens, self.model.context_window // 6)

    @property
    def checks(self) -> tuple[str, ...]:
        skipped = _WORD_FOR_WORD_CHECKS if self.transforms else ()
        added = _DOCUMENTS_ONLY_CHECKS if self.needs_sources and not self.mode.searches else ()
        return tuple(
            name for name in dict.fromkeys(self.mode.checks + added) if name not in skipped
        )

    def draft(self, text: str, *, cut_off: bool = False) -> Draft:
        asked = [turn.text for turn in self.question.history if turn.speaker != "bot"]
        return Draft(
            text=text,
            question="\n".join(filter(None, [self.about, *asked, self.question.text])),
            question_is_evidence=not self.mode.for_customer,
            sources=self.sources,
            rules=self.mode.rules,
            cut_off=cut_off,
            by_person=self.by_person,
        )
