"""What is sent for a run after it has ended: a call for a person, or the staff's amendment."""

import time
from functools import partial

import sqlalchemy as sa

from adapters.storage import feedback, outbox
from adapters.storage.outbox import Errand
from adapters.storage.runs import set_posted
from bot.durable.retry import despite_database
from bot.durable.writing import write_to
from bot.services import Services
from core.assistant import Posted, Surface
from core.desk.record import Record
from core.desk.staff import call_for


async def run_errand(errand: Errand, run_id: str, services: Services, *, uncertain: bool) -> None:
    """Until none is owed, since staff may amend an answer again while the first edit is sent."""
    owed = partial(services.database.read, partial(outbox.version, run_id=run_id, errand=errand))
    while (version := await despite_database(owed)) is not None:
        record = await despite_database(lambda: services.runs.get(run_id))
        posted = await _send(errand, record, services, uncertain) if record else None
        note = partial(_note, errand=errand, run_id=run_id, version=version, posted=posted)
        await despite_database(partial(services.database.write, note))


async def _send(
    errand: Errand, record: Record, services: Services, uncertain: bool
) -> Posted | None:
    """None if nothing landed."""
    question, run = record.question, record.run
    if not (posted := record.posted):
        return None

    async def write(surface: Surface, unsure: bool) -> Posted:
        if errand == "amend":
            return await surface.amend(question, posted, run)
        await surface.call(
            question, posted, run, call_for(record, services.access), uncertain=unsure
        )
        return posted

    platform = question.origin.platform
    sent = await write_to(
        platform, services.surfaces, write, uncertain=uncertain, since=time.time()
    )
    return sent if isinstance(sent, Posted) else None


def _note(
    connection: sa.Connection, errand: Errand, run_id: str, version: int, posted: Posted | None
) -> None:
    outbox.done(connection, run_id, errand, version)
    if posted and errand == "amend":
        set_posted(connection, run_id, posted)
    elif posted:
        feedback.mark_call(connection, run_id, notified=True)
