"""The desk in the web page, wired from the stored overview, the library and the desk's rules."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PureWindowsPath

from adapters.storage.overview import SqlOverview
from bot.services import Services
from core.assistant import Refused
from core.desk.admission import storable
from core.desk.approved import Approved, Scope, refuse_scope_name
from core.desk.overview import Gap, all_scopes, examples_from
from core.desk.plans import ApprovalRequest
from core.desk.staff import display_name
from core.desk.support import SupportActions
from core.evaluation.scoring import Example
from core.knowledge.access import refuse_collection_name
from core.knowledge.catalogue import Listing, Report
from core.knowledge.document import Document, Skipped, Unchanged

_MOST_EXAMPLES = 1_000


class OperatorDesk(SqlOverview):
    def __init__(self, services: Services, actions: SupportActions) -> None:
        super().__init__(services.database, shows_private=services.settings.desk_shows_private)
        self._services = services
        self._actions = actions
        self._library = services.knowledge.library

    async def gaps(self, *, limit: int) -> list[Gap]:
        await self._actions.grouper.group()
        return await self.ranked_gaps(limit)

    async def scopes(self, *channels: str) -> list[Scope]:
        indexed = [collection.name for collection in await self._library.collections()]
        return all_scopes(indexed, channels, self._services.access)

    async def approved(self) -> list[Approved]:
        await self._services.knowledge.approved.suspend_outdated()
        return await self._services.knowledge.approved.listed()

    async def approve(
        self,
        question: str,
        answer: str,
        collection: str,
        *,
        author: str = "",
        replaces: str | None = None,
        gap_id: str | None = None,
        run_id: str | None = None,
    ) -> Approved | Refused:
        if problem := refuse_scope_name(collection):
            return Refused(kind="invalid", message=problem)
        author = display_name(author) or "the support desk"
        request = ApprovalRequest(
            question=question,
            answer=answer,
            collection=collection,
            author=author,
            approver=author,
            record=await self.record(run_id) if run_id else None,
            replaces=replaces,
            gap_id=gap_id,
        )
        saved = await self._actions.save_answer(request)
        return saved if isinstance(saved, Refused) else saved[0]

    async def documents(self) -> list[Listing]:
        return await self._library.documents()

    async def upload(self, name: str, data: bytes, collection: str) -> Report | Refused:
        name = PureWindowsPath(storable(name)).name  # which knows both kinds of slash
        if problem := refuse_collection_name(collection) if name else "Choose a file.":
            return Refused(kind="invalid", message=problem)
        return await self._library.refresh(_Upload(name, data), collection)

    async def remove_document(self, collection: str, path: str, shelf: str | None) -> None:
        await self._library.remove(collection, path, shelf=shelf)

    async def examples(self) -> list[Example]:
        approved, liked = await self.approved(), await self.liked(_MOST_EXAMPLES)
        gaps = await self.gaps(limit=_MOST_EXAMPLES)
        return examples_from(approved, liked, gaps, modes=self._services.modes)


@dataclass(frozen=True)
class _Upload:
    """A source of one file, which exists nowhere but in the index."""

    name: str
    data: bytes

    @property
    def address(self) -> str:
        return f"upload:{self.name}"

    def scan(self, known: Mapping[str, str]) -> Iterator[Document | Unchanged | Skipped]:
        from adapters.formats.reading import read_file
        from adapters.sources.fingerprints import Fingerprints

        stamp = hashlib.sha256(self.data).hexdigest()
        return Fingerprints(known).stamped(read_file(self.name, self.data), stamp)
