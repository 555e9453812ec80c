"""The account of a run's reviews, and of what each revision changed."""

from collections.abc import Iterator, Sequence, Set

from adapters.chat.content import Block, Line
from adapters.chat.findings import INDENT, change_line, feedback_blocks, finding_lines, introduced
from adapters.chat.inline import literal
from core.run import Change, Event, Run
from core.wording import counted


def review_blocks(run: Run, live: Set[str], *, show_drafts: bool) -> Iterator[Block]:
    for number, (review, changes) in enumerate(_rounds(run.events), start=1):
        title = f"Review {number}: {_decision(review)}"
        if not show_drafts and review.findings and review.decision != "pass":
            title += f" ({counted(len(review.findings), 'finding')})"
        yield Line(literal(title, live))
        if show_drafts:
            yield from _details(review, changes, live)
            continue
        # Feedback, problems and evidence may all repeat the wrong words, so none is shown.
        for words in standing(run, changes):
            yield Line(introduced("Now reads: ", words, live), lead="• ")


def standing(run: Run, changes: Sequence[Change]) -> list[str]:
    """The new words that reached an answer which passed."""
    if run.outcome != "corrected":
        return []
    # A reply for a customer has lost its citations since, so look in the draft itself.
    drafts = [event.draft for event in run.events if event.stage == "revise" and event.draft]
    passed = drafts[-1] if drafts else run.answer
    return [change.after for change in changes if change.after.strip() and change.after in passed]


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
    # Why a review was not completed is the run's reason, which opens the message.
    if review.decision != "unreviewed":
        yield from feedback_blocks(review.feedback or "", review.findings, live)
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
