"""What became of each example, and of all of them together."""

from collections.abc import Sequence

from core.evaluation.intervals import Estimate, mean, share
from core.evaluation.scoring import Example, is_among, missing_facts
from core.run import Outcome, Run
from core.value import Value


class Attempt(Value):
    """The first draft or the final answer, with what it took from the question on."""

    text: str
    right: bool | None
    """None where the example expects no fact. No answer at all is never right."""
    missing: tuple[str, ...]
    tokens: int
    seconds: float


class Result(Value):
    key: str
    """Names the example and the set-up, so that a changed one is run again."""
    example: Example
    outcome: Outcome
    reason: str
    first: Attempt
    final: Attempt
    documents: tuple[str, ...]
    found_document: bool | None


class Summary(Value):
    examples: int
    failed: int
    """Runs that gave no answer for a technical reason. They count as wrong."""
    right_first: Estimate | None
    right_final: Estimate | None
    fixed: Estimate | None
    broken: Estimate | None
    declined: Estimate | None
    found_document: Estimate | None
    length_kept: Estimate | None
    tokens_first: Estimate | None
    tokens_final: Estimate | None
    seconds_first: Estimate | None
    seconds_final: Estimate | None


def result_of(
    key: str, example: Example, first: tuple[Run, float], final: tuple[Run, float]
) -> Result:
    """`first` and `final` are snapshots, with the seconds after which they came."""
    run = final[0]
    documents = tuple(dict.fromkeys(source.document for source in run.sources))
    return Result(
        key=key,
        example=example,
        outcome=run.outcome or "failed",
        reason=run.reason,
        first=_attempt(example, *first),
        final=_attempt(example, *final),
        documents=documents,
        found_document=is_among(example.documents, documents) if example.documents else None,
    )


def summarise(results: Sequence[Result]) -> Summary:
    scored = [r for r in results if r.final.right is not None]
    drafted = [r for r in results if r.first.text]
    return Summary(
        examples=len(results),
        failed=sum(r.outcome == "failed" for r in results),
        right_first=share([bool(r.first.right) for r in scored]),
        right_final=share([bool(r.final.right) for r in scored]),
        fixed=share([bool(r.final.right and not r.first.right) for r in scored]),
        broken=share([bool(r.first.right and not r.final.right) for r in scored]),
        declined=share([r.outcome == "declined" for r in results]),
        found_document=share([r.found_document for r in results if r.found_document is not None]),
        length_kept=mean([len(r.final.text) / len(r.first.text) for r in drafted]),
        tokens_first=mean([r.first.tokens for r in results]),
        tokens_final=mean([r.final.tokens for r in results]),
        seconds_first=mean([r.first.seconds for r in results]),
        seconds_final=mean([r.final.seconds for r in results]),
    )


def _attempt(example: Example, run: Run, seconds: float) -> Attempt:
    text = "" if run.clarifying else run.answer
    missing = missing_facts(text, example.facts)
    right = not missing if example.facts else None
    return Attempt(
        text=text, right=right, missing=missing, tokens=run.usage.tokens, seconds=round(seconds, 3)
    )
