""" "That's wrong": which earlier answer is meant, and what becomes of it."""

from collections.abc import Sequence

from core.case import Case
from core.question import Answer, Earlier
from core.run import Run
from core.text.wording import quotes_from


def meant(earlier: Earlier, quotes: Sequence[str]) -> Answer:
    """The disputed answer: the newest that has the writer's quotation, or else the last."""
    return (_holding(earlier, quotes) or earlier.answers)[-1]


def settled(case: Case, run: Run) -> Run:
    """Record how the dispute ended. It takes reviewed evidence, since models give in easily."""
    numbers = {q.source for claim in run.claims if claim.status == "backed" for q in claim.evidence}
    evidence = {s.document for s in run.sources if s.number in numbers and s.kind != "asker"}
    earlier, disputed = case.question.earlier, case.disputed
    if not (earlier and disputed and evidence and run.outcome in ("passed", "corrected")):
        return run
    if case.false_words is None:
        return run.but(dispute="upheld")
    is_alone = len(earlier.answers) == 1
    is_on_its_subject = is_alone or any(page.document in evidence for page in disputed.pages)
    wrong = _holding(earlier, case.false_words) or [disputed] * is_on_its_subject
    return run.but(dispute="corrected", corrects=tuple(answer.run_id for answer in wrong))


def _holding(earlier: Earlier, quotes: Sequence[str]) -> Sequence[Answer]:
    return [a for a in earlier.answers if any(quotes_from(quote, a.text) for quote in quotes)]
