"""A draft, with everything that a check may test it against."""

from core.knowledge.source import Source
from core.modes.mode import Rules
from core.review.claims import Claim
from core.value import Value


class Draft(Value):
    text: str
    question: str = ""
    """The question and the askers' earlier turns."""
    question_is_evidence: bool = True
    """False where the question is a customer's message, whose claims prove nothing."""
    sources: tuple[Source, ...] = ()
    rules: Rules = Rules()
    cut_off: bool = False
    """The model ran out of tokens."""
    by_person: bool = False
    """A person wrote it, so what it says of their own case needs no source."""
    claims: tuple[Claim, ...] = ()
    """The reviewer's receipts. A sentence that has one is held to it, not to all the sources."""

    def __hash__(self) -> int:
        """The checks look their caches up for each sentence, so this mustn't read every claim."""
        return hash((self.text, len(self.sources), len(self.claims)))
