"""Send the entries of a run's outbox. `_SENDERS` lists how each kind is sent."""

import time
from contextlib import suppress

from adapters.storage.outbox import OutboxKind
from bot.durable.delivery import Delivery
from bot.durable.retry import retry_storage
from core.assistant import Posted
from core.desk.record import Record
from core.desk.staff import call_for
from core.errors import DeliveryError


async def send_pending(kind: OutboxKind, delivery: Delivery) -> None:
    """Repeat until no entry is left, since staff may amend an answer again during the edit."""
    outbox, run_id = delivery.services.outbox, delivery.run_id
    while (version := await retry_storage(outbox.version, run_id, kind)) is not None:
        if (record := await delivery.load()) and record.posted:
            with suppress(DeliveryError):
                await _SENDERS[kind](delivery, record, record.posted)
        await retry_storage(outbox.remove, run_id, kind, version)


async def _call(delivery: Delivery, record: Record, posted: Posted) -> None:
    question, run, call = record.question, record.run, call_for(record, delivery.services.access)
    await delivery.write(
        record,
        lambda surface, unsure: surface.call(question, posted, run, call, uncertain=unsure),
        since=time.time(),
    )
    await retry_storage(delivery.services.outbox.mark_notified, run.id)


async def _amend(delivery: Delivery, record: Record, posted: Posted) -> None:
    question, run = record.question, record.run
    amended = await delivery.write(
        record, lambda surface, _: surface.amend(question, posted, run), since=time.time()
    )
    await retry_storage(delivery.services.runs.post, run.id, amended)


_SENDERS = {"call": _call, "amend": _amend}
