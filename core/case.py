"""A case: the question and the evidence, which the writer, reviewer and reviser all share."""

from core.checks.draft import Draft
from core.knowledge.source import Source
from core.model import ModelInfo
from core.modes.mode import Mode
from core.question import Question
from core.value import Value

# A summary or translation is meant to use other words than its source.
_WORD_FOR_WORD_CHECKS = ("support", "negation", "citations")


class Case(Value):
    question: Question
    mode: Mode
    model: ModelInfo
    sources: tuple[Source, ...] = ()
    """Best first. `core.window.fit` numbers those that there is room for."""
    nearest: tuple[Source, ...] = ()
    """What search found, whether or not it covers the question."""
    searched: bool = False
    by_person: bool = False
    """The text under review is a person's, who knows the facts of their own case."""

    @property
    def transforms(self) -> bool:
        """The task is to summarise, translate or rewrite its sources, not to look something up."""
        return any(source.kind in ("thread", "pasted") for source in self.sources)

    @property
    def needs_sources(self) -> bool:
        return self.mode.searches and self.question.documents_only

    @property
    def is_small(self) -> bool:
        return self.model.small or self.model.trial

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
        return tuple(name for name in self.mode.checks if name not in skipped)

    def draft(self, text: str, *, cut_off: bool = False) -> Draft:
        asked = [turn.text for turn in self.question.history if turn.speaker != "bot"]
        return Draft(
            text=text,
            question="\n".join([*asked, self.question.text]),
            question_is_evidence=not self.mode.for_customer,
            sources=self.sources,
            rules=self.mode.rules,
            cut_off=cut_off,
            by_person=self.by_person,
        )
