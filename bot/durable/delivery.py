"""The last part of a run: the final edit, and then the review message."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

from pydantic import TypeAdapter

from bot.durable.engine import Engine
from bot.durable.recording import NOTHING, recorded
from bot.durable.retry import despite_database
from bot.durable.writing import write_to
from bot.services import Services
from core.assistant import Posted, Surface
from core.desk.record import Record
from core.errors import DeliveryError

T = TypeVar("T")

_POSTED: TypeAdapter[Posted | None] = TypeAdapter(Posted | None)


@dataclass(frozen=True)
class Delivery:
    run_id: str
    services: Services
    uncertain: bool
    """Whether an earlier attempt may have written something."""

    async def carry_out(self, engine: Engine) -> None:
        if posted := await recorded(engine, "finish", _POSTED, self._finish):
            await recorded(engine, "post_review", NOTHING, lambda: self._post_review(posted))

    async def _finish(self) -> Posted | None:
        record = await despite_database(lambda: self.services.runs.get(self.run_id))
        if not record or record.phase != "delivering":
            return None
        question, run = record.question, record.run
        if posted := record.posted or await self._speak_up(record):
            finished = await self._write(
                record,
                lambda surface, unsure: surface.finish(question, posted, run, uncertain=unsure),
            )
            if isinstance(finished, Posted):
                if finished != posted:
                    await despite_database(lambda: self.services.runs.post(run.id, finished))
                return finished
        await despite_database(lambda: self.services.runs.close(run.id))
        return None

    async def _speak_up(self, record: Record) -> Posted | None:
        """Post the answer to an uninvited question, unless staff have joined its thread."""
        question, run = record.question, record.run
        if await despite_database(lambda: self.services.conversations.has_staff(question.origin)):
            return None
        posted = await self._write(
            record, lambda surface, unsure: surface.open(question, run, uncertain=unsure)
        )
        if isinstance(posted, DeliveryError):
            return None
        await despite_database(lambda: self.services.runs.post(run.id, posted))
        return posted

    async def _post_review(self, posted: Posted) -> None:
        if record := await despite_database(lambda: self.services.runs.get(self.run_id)):
            question, run = record.question, record.run
            await self._write(
                record,
                lambda surface, unsure: surface.post_review(
                    question, posted, run, uncertain=unsure
                ),
            )
            await despite_database(lambda: self.services.runs.close(run.id))

    async def _write(
        self, record: Record, write: Callable[[Surface, bool], Awaitable[T]]
    ) -> T | DeliveryError:
        platform, surfaces = record.question.origin.platform, self.services.surfaces
        return await write_to(
            platform, surfaces, write, uncertain=self.uncertain, since=record.asked_at
        )
