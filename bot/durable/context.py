"""Settle what a question in chat may read, what was said before it, and what is attached.

This asks the platform, so it happens after the acknowledgement, which has only three seconds.
"""

import asyncio

from bot.durable.attachments import read_attachments
from bot.durable.patience import despite_database
from bot.services import Services
from core.desk.conversation import with_history
from core.desk.limits import HOUR
from core.desk.record import Record
from core.desk.staff import collections_for
from core.modes.mode import DEFAULT_MODE
from core.question import Question


async def settle(record: Record, services: Services) -> Question:
    question, origin = record.question, record.question.origin
    if not origin.in_chat:
        return question.but(mode=question.mode or DEFAULT_MODE)

    surface, channel = services.surfaces[origin.platform], services.access.channel(origin)
    audience, messages, earlier, question = await asyncio.gather(
        surface.audience(origin),
        surface.history(origin),
        despite_database(lambda: services.conversations.before(record)),
        read_attachments(question, surface, services.computing),
    )
    # A DM is one endless conversation, in which yesterday's story shouldn't set today's mode.
    is_recent = earlier and record.asked_at - earlier[-1].asked_at < HOUR
    inherited = earlier[-1].run.mode if is_recent else None
    wished = (question.mode, inherited, channel.mode, DEFAULT_MODE)
    question = question.but(
        mode=next(name for name in wished if name in services.modes),
        collections=collections_for(origin, audience, services.access),
    )
    authors = [f"{origin.platform}:{turn.user}" for turn in messages if turn.user]
    await despite_database(
        lambda: services.conversations.settle(
            record.run.id, question.but(images=()), read=authors, earlier=earlier
        )
    )
    return with_history(question, earlier, messages)
