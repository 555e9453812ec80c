"""The account of a run's reviews, and of what each revision changed."""

from collections.abc import Iterator, Sequence, Set

from adapters.chat.content import Block, Line
from adapters.chat.findings import INDENT, change_line, feedback_blocks, finding_lines
from adapters.chat.inline import literal
from core.run import Change, Event, Run
from core.status import counted


def review_blocks(run: Run, live: Set[str], *, show_drafts: bool) -> Iterator[Block]:
    for number, (review, changes) in enumerate(_rounds(run.events), start=1):
        title = f"Review {number}: {_decision(review)}"
        if show_drafts:
            yield Line(literal(title, live))
            yield from _details(review, changes, live)
            continue
        # Feedback, problems and evidence may all repeat the wrong words, so none is shown.
        found = f" ({counted(len(review.findings), 'finding')})" if review.findings else ""
        yield Line(literal(title.removesuffix(".") + found if found else title, live))
        for words in standing(run, changes):
            yield Line(literal(f"Now reads: {words}", live), lead="• ")


def standing(run: Run, changes: Sequence[Change]) -> list[str]:
    """The new words that reached an answer which passed."""
    if run.outcome != "corrected":
        return []
    return [c.after for c in changes if c.after.strip() and c.after in run.answer]


def _rounds(events: Sequence[Event]) -> Iterator[tuple[Event, tuple[Change, ...]]]:
    for event, following in zip(events, [*events[1:], None], strict=False):
        if event.stage == "review":
            yield event, following.changes if following else ()


def _decision(review: Event) -> str:
    if review.decision == "pass" and review.checked:
        *others, last = review.checked
        return f"pass. Checked {', '.join(others)}{' and ' if others else ''}{last}."
    return review.decision if review.decision in ("pass", "revise") else "not completed"


def _details(review: Event, changes: Sequence[Change], live: Set[str]) -> Iterator[Block]:
    feedback = (review.feedback or "").strip()
    if feedback not in (finding.problem for finding in review.findings):
        yield from feedback_blocks(feedback, live)
    # Each change stands under the last finding that it answers.
    under: dict[int | None, list[Change]] = {}
    for change in changes:
        answered = (
            index
            for index, finding in enumerate(review.findings)
            if finding.quote and finding.quote in change.before
        )
        under.setdefault(max(answered, default=None), []).append(change)
    for index, finding in enumerate(review.findings):
        yield from finding_lines(finding, live)
        yield from (change_line(change, live, lead=INDENT) for change in under.get(index, ()))
    yield from (change_line(change, live, lead="• ") for change in under.get(None, ()))
