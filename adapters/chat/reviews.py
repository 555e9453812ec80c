"""The account of a run's reviews, and of what each revision changed."""

from collections.abc import Iterator, Sequence, Set

from adapters.chat.content import Block, ChatLine, Span
from adapters.chat.findings import (
    INDENT,
    Size,
    change_lines,
    excerpt,
    feedback_blocks,
    finding_lines,
)
from adapters.chat.inline import literal, settled
from adapters.chat.receipts import receipt_lines
from core.run import Change, Event, Run
from core.status import headline, looked_up_in
from core.text.wording import counted, shortened


def review_blocks(run: Run, live: Set[str], size: Size, *, show_drafts: bool) -> Iterator[Block]:
    """It opens with the outcome, since that line is all that a notification shows."""
    yield _outcome(run, live, size)
    if looked_up := [words for lookup in run.lookups if (words := looked_up_in(lookup))]:
        yield ChatLine(literal(shortened(" ".join(looked_up), 2 * size.characters), live))
    for number, (review, changes) in enumerate(_rounds(run.events), start=1):
        title = f"Review {number}: {_decision(review)}"
        if not show_drafts and review.findings and review.decision != "pass":
            title += f" ({counted(len(review.findings), 'finding')})"
        yield ChatLine(literal(title, live))
        if show_drafts or review.decision == "pass":
            yield from _details(review, changes, live, size)
            continue
        # Feedback, problems and evidence may all repeat the wrong words, so none is shown.
        for words in _standing(run, changes)[: size.items]:
            now = excerpt(words, live, 2 * size.characters)
            yield ChatLine(settled([Span("Now reads: "), *now], live), lead="• ")
    if show_drafts or run.outcome != "unreviewed":
        yield from receipt_lines(run.claims, run.sources, live, size)


def _outcome(run: Run, live: Set[str], size: Size) -> ChatLine:
    fixed = _standing(run, [change for event in run.events for change in event.changes])
    if len(fixed) == 1:
        words = excerpt(fixed[0], live, size.characters)
        return ChatLine(settled([Span(f"{headline(run)}: "), *words], live))
    reason = shortened(run.reason, 3 * size.characters)
    return ChatLine(literal(headline(run) + (f": {reason}" if reason else "."), live))


def _standing(run: Run, changes: Sequence[Change]) -> list[str]:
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
        joint = ", and " if any(" and " in label for label in review.checked) else " and "
        return f"pass. Checked {', '.join(others)}{joint if others else ''}{last}."
    return review.decision if review.decision in ("pass", "revise") else "not completed"


def _details(
    review: Event, changes: Sequence[Change], live: Set[str], size: Size
) -> Iterator[Block]:
    # Why a review was not completed is the run's reason, which opens the message.
    if review.decision != "unreviewed":
        yield from feedback_blocks(review.feedback or "", review.findings, live, size)
    findings = review.findings[: size.items]
    # Each change stands under the last finding that it answers.
    under: dict[int | None, list[Change]] = {}
    for change in changes[: size.items]:
        answered = (n for n, f in enumerate(findings) if f.quote and f.quote in change.before)
        under.setdefault(max(answered, default=None), []).append(change)
    for index, finding in enumerate(findings):
        yield from finding_lines(finding, live, size)
        for change in under.get(index, ()):
            yield from change_lines(change, live, size, lead=INDENT)
    for change in under.get(None, ()):
        yield from change_lines(change, live, size, lead="• ")
    rest = {"more finding": review.findings[size.items :], "more change": changes[size.items :]}
    if left_out := [counted(len(items), noun) for noun, items in rest.items() if items]:
        yield ChatLine((Span(f"…and {' and '.join(left_out)}."),))
