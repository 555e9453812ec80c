"""The two ways in which a run ends before there is a draft."""

from core.case import Case
from core.run import Run


def decline(case: Case, run: Run, words: str = "") -> Run:
    """`words` are the writer's own, in the asker's language."""
    if case.searched or case.question.attachments:
        reason = words or "I don't know: the documents don't cover this."
    else:
        reason = "I don't know: I answer only from documents here, and there are none I may read."
    return run.but(answer="").ended("declined", reason)


def ask_back(run: Run, question: str) -> Run:
    return run.but(answer=question, clarifying=True).ended("declined")
