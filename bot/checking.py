""" "Check this", within the asker's limits and collections. The text is never stored."""

import secrets
import time

from adapters.storage import ledger
from bot.services import Services
from core.assistant import CheckRequest, Refused
from core.check_text import check_text
from core.desk.admission import SWITCHED_OFF, refuse_length, storable
from core.errors import StorageError
from core.finding import Verdict
from core.modes.mode import DEFAULT_MODE


async def check_for(request: CheckRequest, services: Services) -> Verdict | Refused:
    request = request.but(answer=storable(request.answer), question=storable(request.question))
    origin, channel = request.origin, services.access.channel(request.origin)
    if not channel.enabled:
        return SWITCHED_OFF
    if refusal := refuse_length(request.answer, "text"):
        return refusal
    if request.question and (refusal := refuse_length(request.question, "question")):
        return refusal
    if origin.in_chat:
        audience = await services.surfaces[origin.platform].audience(origin)
        request = request.but(collections=services.access.readable(channel, audience))
    try:
        return await _check(request, services)
    except StorageError as error:
        message = "The check failed. Please try again." if origin.in_chat else str(error)
        return Refused(kind="unavailable", message=message)


async def _check(request: CheckRequest, services: Services) -> Verdict | Refused:
    entry = secrets.token_hex(12)
    if request.use_model and (
        refusal := await ledger.admit_check(
            services.database, services.limits, entry, asker=request.origin.person, now=time.time()
        )
    ):
        return refusal
    mode = services.modes[DEFAULT_MODE]
    verdict, usage = await check_text(request, mode, services.model.info, services.steps)
    if usage.calls:
        services.metrics.used("reviewer", usage)
        await services.database.write(
            lambda connection: ledger.charge(connection, entry, usage.tokens)
        )
    return verdict
