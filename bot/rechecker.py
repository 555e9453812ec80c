"""Keep answers true: when a page has changed, recheck the runs and approved answers behind it."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from adapters.storage.outbox import OutboxKind
from adapters.storage.watching import Watched, WatchStore
from bot.services import Services
from core.desk.approved import Approved
from core.desk.conversation import settled_in_chat, with_history
from core.desk.limits import DAY
from core.desk.notices import StaffNotice
from core.desk.plans import standing, with_standing
from core.desk.record import Record
from core.errors import DeliveryError
from core.loop import run_loop
from core.model import Failure
from core.modes.mode import DEFAULT_MODE
from core.question import Audience, Question
from core.review.rechecking import Recheck, compare, recheck
from core.run import Outdated, Receipted, Run

log = logging.getLogger(__name__)

NOTICES_A_DAY = 20
"""Further answers that a day's changes overturn are only labelled, and staff are told."""
_OVER_THE_CAP = (
    f"More than {NOTICES_A_DAY} went out of date within a day. The others are labelled, but get no "
    "correction. The desk lists them under Changes."
)
_MOST_TRIES = 8
_PAUSE_SECONDS = 30


class Rechecker:
    """Each result is stored in one transaction with its message, so a crash repeats only calls."""

    def __init__(self, services: Services, send: Callable[[OutboxKind, str], None]) -> None:
        self._services = services
        self._send = send
        self._store = WatchStore(services.database)
        self._approved = services.knowledge.approved
        self._model = model = services.background
        self._days = services.settings.recheck_days if model else 0
        # The model waits for a free slot itself, and must not hold one meanwhile.
        self._steps = replace(
            services.steps, model=model or services.model, calls=asyncio.Semaphore()
        )
        self._turn = asyncio.Lock()
        self._failed: dict[str, tuple[int, float]] = {}
        """By run: how often it has failed, and when to try again."""

    async def recheck_runs(self) -> None:
        """A run that can't be judged now, as in an outage of the model, stays due."""
        since = time.time() - self._days * DAY
        if not self._days:
            return
        await self._store.read_sections()
        for run_id in await self._store.due(since):
            tries, not_before = self._failed.get(run_id, (0, 0))
            if (self._model and self._model.outage) or time.monotonic() < not_before:
                continue
            was, record = await self._store.watched(run_id), await self._services.runs.get(run_id)
            self._pause(run_id, tries + 1)  # beforehand, so that it also holds after an exception
            if not (was and record and await self._recheck_run(record, was)):
                del self._failed[run_id]
            elif tries + 1 >= _MOST_TRIES and not (self._model and self._model.outage):
                await self._give_up(run_id)

    async def expire(self) -> None:
        await self._store.expire(time.time() - self._days * DAY)

    async def recheck_approved(self) -> None:
        """Until this has decided, search leaves out an answer whose page has changed."""
        async with self._turn:
            await self._approved.notice_returns()
            for answer, reason in await self._approved.outdated():
                await self._recheck_approved(answer, reason)

    async def _recheck_run(self, record: Record, was: Watched) -> Failure | None:
        question: Question | Failure = record.question
        sections = [
            await compare(s, record.question.collections, self._steps) for s in was.sections
        ]
        if any(section.changes for section in sections):
            question = await self._as_asked_now(record)
        if isinstance(question, Failure):
            return question
        pages = {s.collection for each in sections for s in (each.then, *each.page[:1])}
        if question.collections is not None and not pages <= set(question.collections):
            await self._store.forget(record.run.id)  # its readers may no longer hear of the page
            return None
        case = self._services.case_for(question.but(mode=DEFAULT_MODE, history=()))
        result = await recheck(case, standing(record.run), sections, self._steps)
        if isinstance(result, Failure):
            return result
        if result.verdict == "overturned":
            return await self._overturn(record, was, question, result)
        now = {section.then.number: section.now for section in sections if section.now}
        await self._store.settle(record.but(run=with_standing(record.run, result.answer)), was, now)
        return None

    async def _overturn(
        self, record: Record, was: Watched, question: Question, result: Recheck
    ) -> Failure | None:
        run, in_chat = record.run, record.posted is not None
        has_notice = bool(run.outdated and run.outdated.announced)
        has_room = has_notice or await self._store.announced_today() < NOTICES_A_DAY
        outdated: Outdated | Failure = _outdated(result)
        if has_room or not in_chat:
            outdated = await self._corrected(_outdated(result), question)
        if isinstance(outdated, Failure):
            return outdated
        untold = None
        if in_chat and not has_room:
            collection, day = was.sections[0].collection, int(time.time() // DAY)
            untold = StaffNotice(
                key=f"outdated {day} {collection}",
                topic="outdated",
                at=time.time(),
                collections=(collection,),
                text=_OVER_THE_CAP,
            )
        record = record.but(run=run.but(outdated=outdated.but(announced=in_chat and has_room)))
        if await self._store.settle(record, was, {}, shows=in_chat, untold=untold) and in_chat:
            self._send("amend", run.id)
        log.info("An answer is out of date.", extra={"fields": {"run_id": run.id}})
        return None

    def _pause(self, run_id: str, tries: int) -> None:
        """Ever longer, so that a run which always fails holds up no other and costs little."""
        seconds = _PAUSE_SECONDS * (2 ** min(tries, _MOST_TRIES) - 2)
        self._failed[run_id] = tries, time.monotonic() + seconds

    async def _give_up(self, run_id: str) -> None:
        del self._failed[run_id]
        log.warning("An answer could not be rechecked.", extra={"fields": {"run_id": run_id}})
        await self._store.forget(run_id)

    async def _as_asked_now(self, record: Record) -> Question | Failure:
        """The question with what its place may read today, and the turns before it."""
        services, question, origin = self._services, record.question, record.question.origin
        if not origin.in_chat:
            earlier = await services.conversations.followed_by(record)
            return with_history(question.but(mode=record.run.mode), earlier, ())
        if not services.access.channel(origin).enabled:
            return question.but(collections=())
        origin = origin.but(shared=None)  # the channel may have been shared since
        audience: Audience = "unknown"
        if surface := services.surfaces.get(origin.platform):
            with suppress(DeliveryError):
                audience = await surface.audience(origin)
        if audience == "unknown":
            return Failure(kind="unavailable", reason="Who reads the channel can't be looked up.")
        earlier = await services.conversations.before(record)
        question = settled_in_chat(record, earlier, audience, services.access, services.modes)
        return with_history(question.but(mode=record.run.mode), earlier, ())

    async def _recheck_approved(self, answer: Approved, reason: str) -> None:
        """It outranks the documents, so anything short of fresh receipts suspends it."""
        if not self._days:
            return await self._approved.suspend_unchanged(answer, reason, None)
        then = [s.but(number=n) for n, s in enumerate(await self._approved.sections(answer.id), 1)]
        readable = tuple(dict.fromkeys(source.collection for source in then))
        question = Question(text=answer.question, collections=readable)
        sections = [await compare(source, readable, self._steps) for source in then]
        text = Receipted(answer=answer.answer, sources=tuple(then))
        result = await recheck(self._services.case_for(question), text, sections, self._steps)
        if isinstance(result, Failure):
            return await self._approved.suspend_unchanged(answer, reason, None)
        if result.verdict in ("untouched", "backed"):
            now = [section.now for section in sections if section.now]
            return await self._approved.keep(answer, [*now, *result.evidence])
        outdated = _outdated(result)
        if result.verdict == "overturned":
            proposed = await self._corrected(outdated, question)
            outdated = outdated if isinstance(proposed, Failure) else proposed
        return await self._approved.suspend_unchanged(answer, reason, outdated)

    async def _corrected(self, outdated: Outdated, question: Question) -> Outdated | Failure:
        """With a new answer from the loop, if one passes review."""
        case = self._services.case_for(question.but(documents_only=True, uninvited=False))
        most = self._services.settings.max_revisions
        start = Run(id="", topic=question.text, mode=case.mode.name, max_revisions=most)
        *_, run = [each async for each in run_loop(case, start, self._steps)]
        if run.outcome in ("failed", "unreviewed") and self._model and self._model.outage:
            return self._model.outage
        if run.outcome not in ("passed", "corrected"):
            return outdated
        shipped = Receipted(answer=run.answer, claims=run.claims, sources=run.cited_sources)
        return outdated.but(correction=shipped, label=run.label)


def _outdated(result: Recheck) -> Outdated:
    return Outdated(at=time.time(), changes=result.changes, problems=result.problems)
