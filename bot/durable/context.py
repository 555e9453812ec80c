"""Settle what a question may read, what was said before it, and what is attached.

In chat this asks the platform, so it runs after the acknowledgement, which can't wait that long.
"""

import asyncio
from collections.abc import Sequence
from functools import partial

from bot.durable.attachments import read_attachments
from bot.durable.retry import retry_storage
from bot.services import Services
from core.assistant import Surface
from core.desk.admission import AUDIENCE_REFUSED, AUDIENCE_UNKNOWN
from core.desk.conversation import (
    for_another_customer,
    inherited_from,
    last_answer,
    settled_in_chat,
    since_the_last_draft,
    with_earlier_files,
    with_history,
)
from core.desk.record import Record
from core.errors import DeliveryError
from core.modes.mode import DEFAULT_MODE
from core.question import Audience, Origin, Question, Turn


async def settle(record: Record, services: Services) -> Question:
    if record.question.origin.in_chat:
        return await _in_chat(record, services)
    question = record.question
    if not question.follows:
        return question.but(mode=question.mode or DEFAULT_MODE)
    earlier = await retry_storage(lambda: services.conversations.followed_by(record))
    question = inherited_from(earlier[-1], question) if earlier else question
    return await _continued(record, question, earlier, (), services, is_new=False)


async def _in_chat(record: Record, services: Services) -> Question:
    """Raises `DeliveryError` if the platform can't say just now who is reading."""
    origin = record.question.origin
    surface = services.surfaces[origin.platform]
    (audience, failure), (messages, notes), earlier = await asyncio.gather(
        _audience(surface, origin),
        _history(surface, origin),
        retry_storage(lambda: services.conversations.before(record)),
    )
    earlier = list(since_the_last_draft(earlier))
    question = settled_in_chat(record, earlier, audience, services.access, services.modes)
    if failure and services.modes[question.mode or DEFAULT_MODE].searches:
        if not failure.permanent:
            raise DeliveryError(AUDIENCE_UNKNOWN.message)
        notes = (AUDIENCE_REFUSED.format(failure), *notes)
    question = with_earlier_files(question.but(notes=notes), earlier, messages)
    question = await read_attachments(question, surface, services)
    return await _continued(
        record, question, earlier, messages, services, is_new=bool(record.question.mode)
    )


async def _audience(surface: Surface, origin: Origin) -> tuple[Audience, DeliveryError | None]:
    try:
        return await surface.audience(origin), None
    except DeliveryError as error:
        return "unknown", error


async def _history(surface: Surface, origin: Origin) -> tuple[tuple[Turn, ...], tuple[str, ...]]:
    """The earlier messages, or else a note that they are missing."""
    try:
        return await surface.history(origin), ()
    except DeliveryError as error:
        return (), (f"The earlier messages were not read. {error}",)


async def _continued(
    record: Record,
    question: Question,
    earlier: Sequence[Record],
    messages: Sequence[Turn],
    services: Services,
    *,
    is_new: bool,
) -> Question:
    """Store whose words the run has read, and add the conversation to the question.

    `is_new`: the asker named a mode, as with `reply:` before another customer's email.
    """
    authors = [f"{question.origin.platform}:{turn.user}" for turn in messages if turn.user]
    store = partial(services.conversations.settle, record.run.id, question.but(images=()))
    await retry_storage(store, read=authors, earlier=earlier)
    if last := last_answer(question, earlier):
        last = for_another_customer(last) if is_new else last
        current = partial(services.knowledge.current, last.sources, question.collections)
        last = last.but(sources=await retry_storage(current))
    return with_history(question, earlier, messages).but(earlier=last)
