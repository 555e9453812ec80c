"""Send the entries of a run's outbox. `_SENDERS` lists how each kind is sent."""

import time
from contextlib import suppress
from functools import partial

from adapters.storage.outbox import OutboxKind
from bot.durable.delivery import Delivery
from bot.durable.retry import retry_storage
from core.assistant import Posted
from core.desk.calls import CallState, call_for, for_the_asker
from core.desk.messages import StaffReply
from core.desk.record import Record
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
    """Relay staff's new replies to the asker, and then show the call as it stands."""
    services, question, run = delivery.services, record.question, record.run
    while state := await retry_storage(services.desk.call, run.id):
        if not (reply := next((r for r in state.replies if r.number > state.relayed), None)):
            break
        await _relay(delivery, record, posted, state, reply)
    if not state:
        return
    unnamed = [who.id for who in state.people if not who.name]
    unnamed += [] if question.origin.name else [question.origin.person]
    call = call_for(record, state, services.access, await services.names(unnamed))
    message = await delivery.write(
        record,
        lambda surface, unsure: surface.call(question, posted, run, call, uncertain=unsure),
        since=time.time(),
    )
    await retry_storage(services.desk.note_delivery, run.id, lambda c: c.posted(call, message))


async def _relay(
    delivery: Delivery, record: Record, posted: Posted, state: CallState, reply: StaffReply
) -> None:
    services, question, run = delivery.services, record.question, record.run
    names = await services.names([] if reply.by.name else [reply.by.id])
    shown = for_the_asker(reply, record, state, names)
    try:
        await delivery.write(
            record,
            lambda surface, unsure: surface.relay(question, posted, run, shown, uncertain=unsure),
            since=time.time(),
        )
        outcome = partial(CallState.but, relayed=reply.number)
    except DeliveryError as error:
        outcome = partial(CallState.undelivered, reply=reply, cause=str(error))
    await retry_storage(services.desk.note_delivery, run.id, outcome)
    # What the asker writes next is for the staff, so we no longer follow the thread.
    thread = question.origin.but(conversation=posted.conversation)
    await retry_storage(services.conversations.join, thread, by_staff=True)


async def _amend(delivery: Delivery, record: Record, posted: Posted) -> None:
    question, run = record.question, record.run
    amended = await delivery.write(
        record, lambda surface, _: surface.amend(question, posted, run), since=time.time()
    )
    await retry_storage(delivery.services.runs.post, run.id, amended)


_SENDERS = {"call": _call, "amend": _amend}
