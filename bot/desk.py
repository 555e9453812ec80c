"""The desk in the web page, wired from the stored overview, the library and the desk's rules."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from pathlib import PureWindowsPath

from adapters.sources.upload import UploadSource
from adapters.storage.overview import SqlOverview
from adapters.storage.syncs import SyncStore
from bot.rechecker import Rechecker
from bot.services import Services
from core.assistant import Refused
from core.desk.admission import storable
from core.desk.approved import Approved, Consequence, Scope, refuse_scope_name
from core.desk.approving import ApprovalRequest
from core.desk.messages import CallStep, Person
from core.desk.overview import Gap, all_scopes, examples_from
from core.desk.staff import display_name
from core.desk.support import UNKNOWN_RUN, SupportActions
from core.evaluation.scoring import Example
from core.knowledge.access import refuse_collection_name
from core.knowledge.catalogue import Listing, Report, SourceStatus

_MOST_EXAMPLES = 1_000


def _with_names(scope: Scope, names: Mapping[str, str]) -> Scope:
    def named(text: str) -> str:
        return re.sub(r"\w+:\w+", lambda key: names.get(key[0], key[0]), text)

    return scope.but(label=named(scope.label), readers=named(scope.readers))


def _signed_as(name: str) -> str:
    return display_name(name) or "the support desk"


class OperatorDesk(SqlOverview):
    patience = 1.0
    """How many seconds a page waits for background work that would change what it shows."""

    def __init__(self, services: Services, actions: SupportActions, rechecker: Rechecker) -> None:
        super().__init__(services.database, shows_private=services.settings.desk_shows_private)
        self._services = services
        self._actions = actions
        self._rechecker = rechecker
        self._pending: dict[object, asyncio.Future[None]] = {}
        self.names = services.names
        self.history = services.knowledge.approved.history
        self._library = services.knowledge.library
        self._syncs = SyncStore(services.database)

    async def gaps(self, *, limit: int) -> list[Gap]:
        await self._give_a_moment(self._actions.grouper.group)
        return await self.ranked_gaps(limit)

    async def work_on_call(self, run_id: str, step: CallStep, *, name: str) -> str | Refused:
        if not await self.record(run_id):
            return UNKNOWN_RUN
        return await self._actions.step_call(run_id, step, Person(name=_signed_as(name)))

    async def send_to_asker(self, run_id: str, text: str, *, name: str) -> str | Refused:
        if not await self.record(run_id):
            return UNKNOWN_RUN
        return await self._actions.answer_call(run_id, text, Person(name=_signed_as(name)))

    async def scopes(self, *channels: str) -> list[Scope]:
        indexed = [collection.name for collection in await self._library.collections()]
        access = self._services.access
        names = await self.names([*channels, *access.channels])
        return [_with_names(scope, names) for scope in all_scopes(indexed, channels, access)]

    async def approved(self) -> list[Approved]:
        await self._give_a_moment(self._rechecker.recheck_approved)
        return await self._services.knowledge.approved.listed()

    async def consequences(self, run_id: str, scopes: Sequence[Scope]) -> list[Consequence]:
        record = await self.record(run_id)
        return await self._actions.consequences(record.run.topic, record, scopes) if record else []

    async def approve(
        self,
        question: str,
        answer: str,
        collection: str,
        *,
        author: str = "",
        replaces: str | None = None,
        wordings: Sequence[str] = (),
        run_id: str | None = None,
        seen: str | None = None,
    ) -> Approved | Refused:
        if problem := refuse_scope_name(collection):
            return Refused(kind="invalid", message=problem)
        request = ApprovalRequest(
            question=question,
            answer=answer,
            collection=collection,
            author=_signed_as(author),
            approver=_signed_as(author),
            record=await self.record(run_id) if run_id else None,
            replaces=replaces,
            wordings=wordings,
            seen=seen,
        )
        saved = await self._actions.save_answer(request)
        return saved if isinstance(saved, Refused) else saved[0].answer

    async def retire(self, approved_id: str, *, name: str = "") -> None:
        await self.retire_as(approved_id, _signed_as(name))

    async def documents(self) -> list[Listing]:
        return await self._library.documents()

    async def sources(self) -> list[SourceStatus]:
        return await self._syncs.statuses([entry.status for entry in self._services.sources])

    async def request_sync(self, source: SourceStatus) -> None:
        await self._syncs.request(source)

    async def upload(self, name: str, data: bytes, collection: str) -> Report | Refused:
        name = PureWindowsPath(storable(name)).name  # which knows both kinds of slash
        if problem := refuse_collection_name(collection) if name else "Choose a file.":
            return Refused(kind="invalid", message=problem)
        return await self._library.refresh(UploadSource(name, data), collection)

    async def remove_document(self, collection: str, path: str, shelf: str | None) -> None:
        await self._library.remove(collection, path, shelf=shelf)

    async def examples(self) -> list[Example]:
        approved, liked = await self.approved(), await self.liked(_MOST_EXAMPLES)
        gaps = await self.gaps(limit=_MOST_EXAMPLES)
        return examples_from(approved, liked, gaps, modes=self._services.modes)

    async def _give_a_moment(self, work: Callable[[], Awaitable[None]]) -> None:
        """Start it unless it is under way. With a slow model, it goes on after the reply."""
        if not (task := self._pending.get(work)) or task.done():
            task = self._pending[work] = asyncio.ensure_future(work())
        if (await asyncio.wait([task], timeout=self.patience))[0]:
            task.result()
