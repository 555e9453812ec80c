"""Send the notices that are due to the staff channels, by the rules of core/desk/notices.py."""

import logging
import time
from functools import partial

from adapters.storage.digest import DigestStore
from adapters.storage.notices import Batch, NoticeStore
from bot.services import Services
from core.desk import notices
from core.desk.limits import DAY
from core.desk.messages import Bulletin, BulletinItem
from core.desk.notices import StaffNotice
from core.desk.record import Record
from core.errors import DeliveryError

log = logging.getLogger(__name__)


class Notifier:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._store = NoticeStore(services.database)
        self._facts = DigestStore(services.database)
        self._last_digest = 0.0

    async def send_due(self, now: float | None = None) -> None:
        """One worker calls this every few seconds. A platform's outage waits for the next call."""
        now = now or time.time()
        if (week := notices.last_digest_time(now)) > self._last_digest:
            if week > await self._facts.began_at():
                await self._store.add(
                    StaffNotice(key=f"digest {week:.0f}", topic="digest", at=week)
                )
            self._last_digest = week
        for notice in await self._store.unrouted():
            recipients = notices.recipients(notice, await self._run(notice), self._services.access)
            await self._store.route(notice, recipients)
        for batch in await self._store.due(now):
            try:
                await self._send(batch, now)
            except DeliveryError as error:
                log.warning("Staff in %s could not be told: %s", batch.channel, error)
                if not error.permanent and now - (batch.begun_at or now) < DAY:
                    continue
            await self._store.finish(batch)

    async def _send(self, batch: Batch, now: float) -> None:
        platform, _, channel = batch.channel.partition(":")
        if not (surface := self._services.surfaces.get(platform)):
            raise DeliveryError(f"This worker has no token for {platform}.", permanent=True)
        current = [notice for notice in batch.notices if await self._still_holds(notice)]
        current.sort(key=lambda notice: (notice.topic != "digest", bool(notice.run_id)))
        shown, rest = current[: notices.MOST_ITEMS], current[notices.MOST_ITEMS :]
        items = [item for notice in shown for item in await self._items(notice, batch.channel)]
        items += [notices.and_more(rest)] if rest else []
        if not items:
            return
        at = batch.begun_at or now
        await self._store.begin(batch, at)
        bulletin = Bulletin(id=f"{round(at * 1000):x}", since=at, items=tuple(items))
        await surface.announce(channel, bulletin, uncertain=batch.begun_at is not None)

    async def _still_holds(self, notice: StaffNotice) -> bool:
        if notice.approved_id:
            answer = await self._services.knowledge.approved.get(notice.approved_id)
            return answer is not None and answer.state == "suspended"
        if notice.run_id and notice.topic == "votes":
            return bool(await self._facts.reasons(notice.run_id))
        if record := await self._run(notice):
            is_open = await self._facts.is_unanswered(record.question.origin)
            return is_open and not record.run.amendment
        return not notice.run_id

    async def _items(self, notice: StaffNotice, to: str) -> list[BulletinItem]:
        services, access = self._services, self._services.access
        if notice.topic == "digest":
            wanted, began = partial(notices.is_in_digest, to, access), await self._facts.began_at()
            gaps = await self._facts.gaps(max(began, notice.at - notices.WEEK), wanted)
            return notices.digest(gaps, await self._facts.calls(began, wanted), access)
        if not notice.run_id:
            answer = await services.knowledge.approved.get(notice.approved_id or "")
            return [notices.about_a_collection(notice, answer, to, access)]
        if not (record := await self._run(notice)):
            return []
        origin = record.question.origin
        key = origin.channel_key
        where = (await services.names([key])).get(key, key)
        reasons = await self._facts.reasons(record.run.id)
        link = await services.surfaces[origin.platform].link(record.question, record.posted)
        return [notices.about_a_run(notice, record, reasons, access, where).but(link=link)]

    async def _run(self, notice: StaffNotice) -> Record | None:
        return await self._services.runs.get(notice.run_id) if notice.run_id else None
