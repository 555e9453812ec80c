"""Settle what a question may read, what was said before it, and what is attached.

In chat this asks the platform, so it follows the acknowledgement, which has only three seconds.
"""

import asyncio
from collections.abc import Sequence
from functools import partial

from bot.durable.attachments import read_attachments
from bot.durable.retry import retry_storage
from bot.services import Services
from core.desk.conversation import (
    for_another_customer,
    last_answer,
    since_the_last_draft,
    with_history,
)
from core.desk.limits import DAY, HOUR
from core.desk.record import Record
from core.desk.staff import collections_for
from core.modes.mode import DEFAULT_MODE
from core.question import Question, Turn


async def settle(record: Record, services: Services) -> Question:
    if record.question.origin.in_chat:
        return await _in_chat(record, services)
    question = record.question
    if not question.follows:
        return question.but(mode=question.mode or DEFAULT_MODE)
    earlier = await retry_storage(lambda: services.conversations.followed_by(record))
    if earlier:
        last, collections = earlier[-1], question.collections
        question = question.but(
            mode=question.mode or last.run.mode,
            collections=last.question.collections if collections is None else collections,
            documents_only=question.documents_only or last.question.documents_only,
        )
    return await _continued(record, question, earlier, (), services, is_new=False)


async def _in_chat(record: Record, services: Services) -> Question:
    question, origin = record.question, record.question.origin
    surface, channel = services.surfaces[origin.platform], services.access.channel(origin)
    audience, messages, earlier, question = await asyncio.gather(
        surface.audience(origin),
        surface.history(origin),
        retry_storage(lambda: services.conversations.before(record)),
        read_attachments(question, surface, services.computing),
    )
    earlier = list(since_the_last_draft(earlier))
    # A follow-up on a draft in a DM goes by the channel that the draft was asked for in.
    draft = earlier[0] if earlier and record.asked_at - earlier[0].asked_at < DAY else record
    reads_as = origin.reads_as or draft.question.origin.reads_as
    collections = collections_for(origin, audience, services.access)
    if reads_as:
        collections += collections_for(origin.but(channel=reads_as), audience, services.access)
    # A DM is one endless conversation, in which yesterday's story shouldn't set today's mode.
    is_recent = earlier and record.asked_at - earlier[-1].asked_at < HOUR
    inherited = earlier[-1].run.mode if is_recent else None
    wished = (question.mode, inherited, channel.mode, DEFAULT_MODE)
    # Where outsiders write and there are staff, only staff can vouch for an offer.
    is_outsider = bool(channel.staff) and audience != "member" and not channel.is_staff(origin)
    settled = question.but(
        mode=next(name for name in wished if name in services.modes),
        collections=tuple(dict.fromkeys(collections)),
        documents_only=question.documents_only
        or (draft.question.from_customer and draft.question.documents_only),
        from_outsider=is_outsider or question.uninvited,
    )
    return await _continued(
        record, settled, earlier, messages, services, is_new=bool(question.mode)
    )


async def _continued(
    record: Record,
    question: Question,
    earlier: Sequence[Record],
    messages: Sequence[Turn],
    services: Services,
    *,
    is_new: bool,
) -> Question:
    """`is_new`: the asker named a mode, as with `reply:` before another customer's email."""
    authors = [f"{question.origin.platform}:{turn.user}" for turn in messages if turn.user]
    await retry_storage(
        lambda: services.conversations.settle(
            record.run.id, question.but(images=()), read=authors, earlier=earlier
        )
    )
    if last := last_answer(question, earlier):
        last = for_another_customer(last) if is_new else last
        current = partial(services.knowledge.current, last.sources, question.collections)
        last = last.but(sources=await retry_storage(current))
    return with_history(question, earlier, messages).but(earlier=last)
