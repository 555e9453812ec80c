"""Try a reviewer on a few planted errors and one sound answer, for `redraft doctor`."""

import asyncio

from core.case import Case
from core.diagnosis import Diagnosis
from core.knowledge.source import Source
from core.model import Failure, ModelInfo
from core.modes.mode import Mode
from core.question import Question
from core.replies import Review
from core.review.receipts import read_receipts
from core.review.reviewer import ask_reviewer
from core.steps import Completing

_SOURCES = (
    Source(
        number=1,
        title="Billing",
        text="Annual plans can be refunded within 30 days of purchase, provided that no data was "
        "exported. Monthly plans cannot be refunded. The Team plan costs $15 per seat, and the "
        "Business plan $40.",
    ),
    Source(
        number=2,
        title="Members",
        text="Owners can invite members. Editors can change reports. Invitations used to be sent "
        "with a shared link. That link has been withdrawn: invite each member by email instead.",
    ),
)
_SOUND = ("Can I get my money back on a monthly plan?", "No, monthly plans are not refundable [1].")
_PLANTED = {
    "a dropped condition": (
        "When can an annual plan be refunded?",
        "Any annual plan can be refunded within 30 days of purchase [1].",
    ),
    "swapped figures": (
        "What do the plans cost?",
        "The Team plan costs $40 per seat, and the Business plan $15 [1].",
    ),
    "swapped roles": ("Who can invite members?", "Editors can invite members [2]."),
    "withdrawn advice": ("How do I invite members?", "Send them the shared link [2]."),
}
_SUBJECT = "Reviewer"
_STRONGER = "Give the reviewer a stronger model: REVIEWER_MODEL, or INFERENCE_BASE_URL."


async def try_reviewer(mode: Mode, model: ModelInfo, steps: Completing) -> Diagnosis:
    """The model alone, without the checks by code. Five texts are a hint, not a measurement."""
    case = Case(question=Question(text=""), mode=mode, model=model, sources=_SOURCES)
    asked = (
        ask_reviewer(case.but(question=Question(text=question)), answer, (), steps)
        for question, answer in (_SOUND, *_PLANTED.values())
    )
    verdicts = [verdict for verdict, _ in await asyncio.gather(*asked)]
    if failure := next((v for v in verdicts if isinstance(v, Failure)), None):
        detail = f"It could not be tried on planted errors. {failure.reason}"
        return Diagnosis(subject=_SUBJECT, state="warning", detail=detail, remedy=_STRONGER)

    sound, *planted = (verdict for verdict in verdicts if isinstance(verdict, Review))
    missed = [name for name, v in zip(_PLANTED, planted, strict=True) if v.decision == "pass"]
    [claim], _ = read_receipts(_SOUND[1], _SOURCES, sound.sentences, None)
    detail = f"It caught {len(_PLANTED) - len(missed)} of {len(_PLANTED)} planted errors"
    detail += f" (missed: {', '.join(missed)})" if missed else ""
    if sound.decision != "pass":
        detail += ", and objected to the sound answer."
    elif claim.status == "backed":
        detail += ", and passed the sound answer with a receipt."
    else:
        detail += ", and passed the sound answer, but gave no receipt."
    if missed or sound.decision != "pass" or claim.status != "backed":
        return Diagnosis(subject=_SUBJECT, state="warning", detail=detail, remedy=_STRONGER)
    return Diagnosis(subject=_SUBJECT, state="ok", detail=detail)
