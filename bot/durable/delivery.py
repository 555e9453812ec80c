"""Write a run's messages to its chat platform: the first post, the final edit and the review."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from pydantic import JsonValue

from bot.durable.retry import retry_delivery, retry_storage
from bot.services import Services
from core.assistant import Posted, Surface
from core.desk.limits import DAY
from core.desk.record import Record
from core.errors import DeliveryError

T = TypeVar("T")
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Delivery:
    run_id: str
    services: Services
    uncertain: bool
    """Whether an earlier attempt may have written something."""

    async def load(self) -> Record | None:
        return await retry_storage(self.services.runs.get, self.run_id)

    async def open(self, record: Record) -> Posted:
        question, run = record.question, record.run
        return await self.write(
            record, lambda surface, unsure: surface.open(question, run, uncertain=unsure)
        )

    async def finish(self) -> JsonValue:
        """Make the final edit, and return the `Posted` as JSON. None if no review is to follow."""
        record = await self.load()
        if not record or record.phase != "delivering":
            return None
        question, run = record.question, record.run
        with suppress(DeliveryError):
            if posted := record.posted or await self._post_uninvited(record):
                finished = await self.write(
                    record,
                    lambda surface, unsure: surface.finish(question, posted, run, uncertain=unsure),
                )
                if finished != posted:
                    await retry_storage(self.services.runs.post, run.id, finished)
                return finished.model_dump(mode="json")
        await retry_storage(self.services.runs.close, run.id)
        return None

    async def post_review(self, posted: Posted) -> None:
        if not (record := await self.load()):
            return
        question, run = record.question, record.run
        with suppress(DeliveryError):
            await self.write(
                record,
                lambda surface, unsure: surface.post_review(
                    question, posted, run, uncertain=unsure
                ),
            )
        await retry_storage(self.services.runs.close, run.id)

    async def write(
        self, record: Record, write: Callable[[Surface, bool], Awaitable[T]], *, since: float = 0
    ) -> T:
        """Keep trying for a day from `since` or the question, then log and raise the error."""
        platform, until = record.question.origin.platform, (since or record.asked_at) + DAY
        try:
            if not (surface := self.services.surfaces.get(platform)):
                raise DeliveryError(f"This worker has no token for {platform}.", permanent=True)
            return await retry_delivery(partial(write, surface), self.uncertain, until=until)
        except DeliveryError as error:
            log.error("A message could not be delivered: %s", error)
            raise

    async def _post_uninvited(self, record: Record) -> Posted | None:
        """Post the answer to an uninvited question, unless staff have joined its thread."""
        if await retry_storage(self.services.conversations.has_staff, record.question.origin):
            return None
        posted = await self.open(record)
        await retry_storage(self.services.runs.post, self.run_id, posted)
        return posted
