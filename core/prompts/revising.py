"""The reviser's prompts."""

from collections.abc import Sequence

from core.case import Case
from core.finding import Finding
from core.model import Request
from core.prompts import frame
from core.window import count_tokens

_REPLACE_FAITHFULLY = (
    "Change as little as you can, in the draft's language and tone. Where sources disagree, say "
    "so, and give what each says with its citation. Repeat a sentence unchanged if it is right. "
)
_BY_THE_REFERENCE = (
    "Correct by the sources where they speak, and cite the one that you use, like [1]. "
    "What they don't mention may stay. "
)
_SPARE_TOKENS = 24


def rewrite(case: Case, draft: str, findings: Sequence[Finding]) -> Request:
    task = frame.TRANSFORM if case.transforms else frame.brief(case)
    keep = ", with its citations, and use only the sources. " if case.sources else ". "
    parts = [
        f"The draft was written to this brief: {task}{frame.phrases(case)}",
        frame.question(case),
        frame.draft_part(draft),
        f"Feedback:\n{frame.listed(findings)}",
        "Rewrite the draft so that it meets the feedback. Keep what is right"
        + (f". {_BY_THE_REFERENCE}" if case.by_reference else keep)
        + "Reply with the new text only.",
    ]
    return frame.request("reviser", case, parts, case.draft_tokens)


def replace(
    case: Case,
    draft: str,
    faulty: Sequence[tuple[str, Sequence[Finding]]],
    general: Sequence[Finding],
) -> Request:
    """Ask for one replacement for each faulty sentence."""
    faults = "\n".join(
        f"Sentence {n}: {frame.quoted(sentence)}\n{frame.listed(findings)}"
        for n, (sentence, findings) in enumerate(faulty, start=1)
    )
    shape = ", ".join(f'"{n}": "corrected sentence {n}"' for n in range(1, len(faulty) + 1))
    basis = "Use only the sources, and keep the citations. " if case.sources else ""
    parts = [
        "Correct only the faulty sentences of the draft.",
        frame.question(case),
        *([] if case.tends_to_copy else [frame.draft_part(draft)]),
        faults + (f"\nFeedback on the whole:\n{frame.listed(general)}" if general else ""),
        (_BY_THE_REFERENCE if case.by_reference else basis)
        + (_REPLACE_FAITHFULLY if case.asks_receipts else "")
        + f'Reply with JSON only: {{{shape}}}. Give "" for a sentence that should be removed.',
    ]
    schema = frame.object_of(**{str(n): frame.text_of() for n in range(1, len(faulty) + 1)})
    room = sum(2 * count_tokens(sentence) + _SPARE_TOKENS for sentence, _ in faulty)
    tokens = min(room, case.draft_tokens) if case.tends_to_copy else case.draft_tokens
    return frame.request("reviser", case, parts, tokens, schema)
