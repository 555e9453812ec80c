"""Run "Check this" within the asker's limits and collections. By default no text is stored."""

import secrets
import time

from bot.services import Services
from core.assistant import CheckRequest, Refused
from core.check_text import check_text
from core.desk.admission import (
    AUDIENCE_REFUSED,
    AUDIENCE_UNKNOWN,
    SWITCHED_OFF,
    refuse_length,
    storable,
)
from core.desk.limits import Limits
from core.desk.record import Record
from core.desk.staff import CHECK_MODE, collections_for
from core.errors import DeliveryError, InputError, StorageError
from core.finding import Verdict
from core.model import Usage
from core.modes.mode import DEFAULT_MODE
from core.question import Question
from core.run import Event, Outcome, Run

_NO_LIMITS = Limits(user_hourly=0, daily_tokens=0, unfinished=0)


async def check_for(request: CheckRequest, services: Services) -> Verdict | Refused:
    request = request.but(answer=storable(request.answer), question=storable(request.question))
    origin, channel = request.origin, services.access.channel(request.origin)
    if not channel.enabled:
        return SWITCHED_OFF
    if refusal := refuse_length(request.answer, "text"):
        return refusal
    if request.question and (refusal := refuse_length(request.question, "question")):
        return refusal
    note = ""
    if origin.in_chat:
        try:
            audience = await services.surfaces[origin.platform].audience(origin)
        except DeliveryError as error:
            if not error.permanent:
                return AUDIENCE_UNKNOWN
            audience, note = "unknown", AUDIENCE_REFUSED.format(error)
        request = request.but(collections=collections_for(origin, audience, services.access))
    try:
        return await _check(request, services, note)
    except InputError as error:
        return Refused(kind="invalid", message=str(error))
    except StorageError as error:
        message = "The check failed. Please try again." if origin.in_chat else str(error)
        return Refused(kind="unavailable", message=message)


async def _check(request: CheckRequest, services: Services, note: str) -> Verdict | Refused:
    entry, now = secrets.token_hex(12), time.time()
    limits = services.limits if request.use_model else _NO_LIMITS
    asker = request.origin.person
    if refusal := await services.runs.admit_check(limits, entry, asker=asker, now=now):
        return refusal
    mode = services.modes[DEFAULT_MODE]
    verdict, usage = await check_text(request, mode, services.model.info, services.steps)
    if note:
        verdict = verdict.but(label=f"{verdict.label} · {note}")
    if usage.calls:
        services.metrics.used("reviewer", usage)
        await services.runs.charge(entry, usage.tokens)
    if request.origin.in_chat and services.settings.desk_shows_private:
        await services.runs.keep(_as_record(entry, request, verdict, usage, now))
    return verdict


def _as_record(
    entry: str, request: CheckRequest, verdict: Verdict, usage: Usage, now: float
) -> Record:
    origin = request.origin.but(private=True, conversation="", message="", address={})
    review = Event(
        stage="review",
        decision="unreviewed" if verdict.unreviewed else verdict.decision,
        feedback=verdict.feedback,
        findings=verdict.findings,
        claims=verdict.claims,
    )
    ended: Outcome = "unreviewed" if verdict.unreviewed else "passed"
    run = Run(
        id=entry,
        topic=request.question or "Check this",
        mode=CHECK_MODE,
        answer=request.answer,
        sources=verdict.sources,
        claims=verdict.claims,
        events=(review,),
        open_findings=verdict.findings,
        label=verdict.label,
        usage=usage,
    ).ended("unresolved" if verdict.findings else ended)
    return Record(
        question=Question(text=run.topic, origin=origin), run=run, asked_at=now, phase="closed"
    )
