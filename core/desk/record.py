"""A run as it is stored, from the question to the last message."""

import secrets
import time
from typing import Literal

from core.assistant import Posted
from core.modes.mode import DEFAULT_MODE
from core.question import Question
from core.run import Run, SearchScope
from core.value import Value

Phase = Literal["opening", "waiting", "answering", "delivering", "closed"]
"""A run outside chat has no message to open or deliver, and skips those two."""

UNANSWERED: tuple[Phase, ...] = ("opening", "waiting", "answering")
UNCLOSED: tuple[Phase, ...] = (*UNANSWERED, "delivering")


class Record(Value):
    question: Question
    run: Run
    asked_at: float
    """Seconds since the epoch."""
    phase: Phase
    priority: int = 1
    """Lower goes first. Everybody's first question goes before anybody's second."""
    cancelled: bool = False
    posted: Posted | None = None
    retry_of: str | None = None

    def erased(self) -> "Record | None":
        """What is needed to end its message, without anybody's words. None if it has no message."""
        origin = self.question.origin.but(user="", name="", roles=())
        run = Run(id=self.run.id, topic="", mode=self.run.mode)
        blank = self.but(question=Question(text="", origin=origin), run=run, cancelled=True)
        if self.posted:
            ended = run.ended("cancelled", "It was erased before it finished.")
            return blank.but(run=ended, phase="delivering")
        return blank if self.phase == "opening" else None


def new_record(question: Question, max_revisions: int, *, staffed: bool = False) -> Record:
    inherits = question.origin.in_chat or question.follows
    run = Run(
        id=secrets.token_hex(12),
        topic=question.text,
        mode=question.mode or DEFAULT_MODE,
        scope=None if inherits else SearchScope.model_validate(question, from_attributes=True),
        max_revisions=max_revisions,
        staffed=staffed,
        follows=question.follows,
    )
    phase: Phase = "opening" if question.origin.in_chat and not question.uninvited else "waiting"
    return Record(question=question, run=run, asked_at=time.time(), phase=phase)
