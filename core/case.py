"""A case: the question and the evidence, which the writer, reviewer and reviser all share."""

from typing import Literal

from core.checks.draft import Draft
from core.checks.registry import CHECKS
from core.knowledge.source import Source
from core.model import ModelInfo
from core.modes.mode import Mode
from core.question import Answer, Question
from core.value import Value

_LONGEST_OWN_WORDS = 300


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
    """By search's own measure, nothing that it has found so far is about the question."""
    is_general: bool = False
    """The writer has turned from the documents to general knowledge."""
    disputed: Answer | None = None
    """The earlier answer that the asker says is wrong."""
    false_words: tuple[str, ...] | None = None
    """If the writer agrees: what it quotes as false from the earlier answers."""
    to_read: tuple[Source, ...] = ()
    """The sources whose pages the writer has asked for."""
    articles: tuple[str, ...] | None = None
    """What to look up in the reference, from a prompt that held only the question."""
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
    def is_chat(self) -> bool:
        """A small model can't tell small talk from a question, so a question mark decides."""
        return self.is_small and not any(mark in self.question.text for mark in "?？؟")

    @property
    def writer_decides(self) -> bool:
        """Whether the sources answer the question. For a small model, search decides."""
        has_documents = self.searches and (self.searched or bool(self.sources))
        return has_documents and not (self.is_small or self.is_general or self.transforms)

    @property
    def may_turn_to_a_reply(self) -> bool:
        is_open = self.mode.searches and not (self.mode.for_customer or self.question.uninvited)
        return is_open and self.reply_mode is not None

    @property
    def may_hold_instructions(self) -> bool:
        """Whether the question may hold the agent's instructions beside a customer's message."""
        is_the_customers = self.question.from_customer or self.question.from_outsider
        return self.mode.for_customer and not (is_the_customers or self.is_small)

    @property
    def is_in_own_words(self) -> bool:
        """Whether the asker wrote it all. A long or multi-line question may hold pasted text."""
        is_short = len(self.question.text) <= _LONGEST_OWN_WORDS
        return is_short and "\n" not in self.question.text and not self.question.from_customer

    @property
    def goes_on_with_a_reply(self) -> bool:
        earlier = self.question.earlier
        is_a_follow_up = earlier is not None and earlier.for_customer
        return is_a_follow_up and self.may_hold_instructions and self.is_in_own_words

    @property
    def awaits_reference(self) -> bool:
        """Whether to consult the reference. Never for files or pasted text, which could leak."""
        is_from_memory = self.mode.verifies and not self.sources and not self.mode.for_customer
        is_theirs = self.question.attachments or not self.is_in_own_words
        return self.reference == "ready" and is_from_memory and not is_theirs

    @property
    def holds_only_the_question(self) -> bool:
        """Whether words that the writer's prompt gives rise to may go to the reference."""
        holds_more = self.question.history or self.question.images or self.writer_decides
        return self.awaits_reference and not holds_more

    @property
    def by_reference(self) -> bool:
        """The sources were looked up to check the draft, which wasn't written from them."""
        return self.reference == "found"

    @property
    def asks_receipts(self) -> bool:
        """Whether the reviewer gives receipts: not a small model, nor for a rewritten text."""
        return bool(self.sources) and not self.is_small and not self.transforms

    @property
    def tends_to_copy(self) -> bool:
        """A small model copies from its prompt, most of all when it corrects a sentence."""
        return self.is_small and bool(self.sources)

    @property
    def draft_tokens(self) -> int:
        """The limit for a draft, which leaves a revision room for the evidence and two drafts."""
        return min(self.mode.max_tokens, self.model.context_window // 6)

    @property
    def checks(self) -> tuple[str, ...]:
        """The mode's. Where only documents count, any mode gets the sure checks against them."""
        names = list(self.mode.checks)
        if self.needs_sources and not self.mode.searches:
            names += (name for name, c in CHECKS.items() if c.reads_receipts and not c.estimates)
        kept = (name for name in names if not self.transforms or CHECKS[name].allows_rewording)
        return tuple(dict.fromkeys(kept))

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
