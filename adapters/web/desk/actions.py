"""What the desk's forms do. Each reply says what happened, and may name the page to go on to."""

from dataclasses import dataclass
from functools import partial
from typing import get_args

from aiohttp import web
from pydantic import Field

from adapters.web.bodies import ApprovedBody, Name, RequestBody, Text
from adapters.web.desk.finding import ID, find_approved, find_gap
from adapters.web.desk.queries import QUEUE_LIMIT, DocumentsQuery
from adapters.web.views.desk.documents import MAX_UPLOAD_BYTES, TOO_LARGE
from adapters.web.wire import RequestError, read_body, read_query, unless_refused
from core.desk.approved import channel_of
from core.desk.approving import Conflict
from core.desk.messages import CallStep
from core.desk.overview import Desk
from core.errors import InputError
from core.knowledge.catalogue import Report
from core.text.wording import counted

_WARNINGS_SHOWN = 3


class _ApprovalBody(ApprovedBody):
    replaces: Name | None = None
    wordings: list[Name] = []
    run_id: Name | None = None
    seen: Text | None = None


class _SignedBody(RequestBody):
    author: Text = ""


class _ReplyBody(_SignedBody):
    text: Text


class _SplitBody(RequestBody):
    wording: Name


class _MergeBody(RequestBody):
    into: Name


class _UploadQuery(RequestBody):
    name: Text
    collection: Name


class _DocumentBody(RequestBody):
    collection: Name
    path: Text = Field(min_length=1)
    shelf: Text | None = None


class _SourceBody(RequestBody):
    collection: Name
    address: Text


@dataclass(frozen=True)
class Actions:
    desk: Desk

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post(f"/desk/gaps/{ID}/close", self._close_gap),
            web.post(f"/desk/gaps/{ID}/split", self._split_gap),
            web.post(f"/desk/gaps/{ID}/merge", self._merge_gaps),
            web.post(f"/desk/undo/{ID}", self._undo),
            web.post(f"/desk/calls/{ID}/reply", self._reply),
            *(
                web.post(f"/desk/calls/{ID}/{step}", partial(self._work_on_call, step))
                for step in get_args(CallStep)
            ),
            web.post("/desk/approved", self._approve),
            web.post(f"/desk/approved/{ID}/retire", self._retire),
            web.post("/desk/documents", self._upload),
            web.post("/desk/documents/remove", self._remove),
            web.post("/desk/sources/sync", self._sync),
        ]

    async def _close_gap(self, request: web.Request) -> web.Response:
        change = await self.desk.close_gap((await find_gap(self.desk, request)).id)
        return _done("The gap is closed. It comes back if it is missed again.", undo=change)

    async def _split_gap(self, request: web.Request) -> web.Response:
        gap, body = await find_gap(self.desk, request), await read_body(request, _SplitBody)
        if body.wording not in (each.id for each in gap.wordings):
            raise RequestError(409, "That question is no longer in this gap.")
        change = await self.desk.split_gap(gap.id, body.wording)
        return _done("That question is now a gap of its own.", "/desk/gaps", undo=change)

    async def _merge_gaps(self, request: web.Request) -> web.Response:
        gap, body = await find_gap(self.desk, request), await read_body(request, _MergeBody)
        if not await self.desk.gap(body.into):
            raise RequestError(409, "The other gap has been answered or closed meanwhile.")
        change = await self.desk.merge_gaps(gap.id, into=body.into)
        return _done("The two gaps are now one.", "/desk/gaps", undo=change)

    async def _undo(self, request: web.Request) -> web.Response:
        if not await self.desk.undo(request.match_info["id"]):
            raise RequestError(409, "Those questions have been moved or answered since.")
        return _done("That change is undone.")

    async def _work_on_call(self, step: CallStep, request: web.Request) -> web.Response:
        name = await _signature(request)
        said = await self.desk.work_on_call(request.match_info["id"], step, name=name)
        return _done(unless_refused(said))

    async def _reply(self, request: web.Request) -> web.Response:
        body = await read_body(request, _ReplyBody)
        said = await self.desk.send_to_asker(request.match_info["id"], body.text, name=body.author)
        return _done(unless_refused(said), "/desk/calls")

    async def _approve(self, request: web.Request) -> web.Response:
        body = await read_body(request, _ApprovalBody)
        if isinstance(saved := await self.desk.approve(**body.model_dump()), Conflict):
            return web.json_response({"error": saved.message, "seen": saved.seen}, status=409)
        collection = unless_refused(saved).collection
        if not body.wordings:
            return _done("The answer is saved, and Redraft uses it from now on.", "/desk/approved")
        still_open = (
            each.id for gap in await self.desk.gaps(limit=QUEUE_LIMIT) for each in gap.wordings
        )
        if set(body.wordings).isdisjoint(still_open):
            return _done(
                "The answer is saved, and the questions that it answers are closed.", "/desk/gaps"
            )
        where = "that channel's answers" if channel_of(collection) else f"collection {collection}"
        return _done(
            f"The answer is saved. The gap stays open for askers who can't read {where}.",
            "/desk/gaps",
        )

    async def _retire(self, request: web.Request) -> web.Response:
        name = await _signature(request)
        await self.desk.retire((await find_approved(self.desk, request)).id, name=name)
        return _done("The answer is retired. Redraft won't use it unless you reinstate it.")

    async def _upload(self, request: web.Request) -> web.Response:
        file = read_query(request, _UploadQuery)
        known = [scope.collection for scope in await self.desk.scopes()]
        collection = _as_known(file.collection.strip(), known)
        data = bytearray()
        async for piece in request.content.iter_any():
            data += piece
            if len(data) > MAX_UPLOAD_BYTES:
                raise RequestError(413, TOO_LARGE)
        report = unless_refused(await self.desk.upload(file.name, bytes(data), collection))
        shown = DocumentsQuery(q=file.name, collection=collection)
        return _done(_upload_message(file.name, report), shown.url("/desk/documents"))

    async def _sync(self, request: web.Request) -> web.Response:
        wanted = await read_body(request, _SourceBody)
        for source in await self.desk.sources():
            if (source.collection, source.address) == (wanted.collection, wanted.address):
                await self.desk.request_sync(source)
                return _done(f"A sync of {source.address} is starting.")
        raise RequestError(404, "There is no such source. Reload the page.")

    async def _remove(self, request: web.Request) -> web.Response:
        document = await read_body(request, _DocumentBody)
        try:
            await self.desk.remove_document(document.collection, document.path, document.shelf)
        except InputError as error:
            raise RequestError(400, str(error)) from None
        return _done(f"{document.path} is removed from {document.collection}.")


async def _signature(request: web.Request) -> str:
    return (await read_body(request, _SignedBody)).author if request.can_read_body else ""


def _done(said: str, location: str | None = None, *, undo: str | None = None) -> web.Response:
    return web.json_response({"said": said, "location": location, "undo": undo})


def _as_known(typed: str, collections: list[str]) -> str:
    """The collection that was meant: `Default` is `default`, unless both exist."""
    alike = [name for name in collections if name.casefold() == typed.casefold()]
    return typed if typed in alike or not alike else alike[0]


def _upload_message(name: str, report: Report) -> str:
    if not report.read:
        cause = report.error or (report.skipped[0].cause if report.skipped else "it holds no text")
        raise RequestError(400, f"{name} can't be read: {cause.rstrip('.')}.")
    what = "is added" if report.added else "is replaced"
    notes = [f"{each.path} was skipped: {each.cause}" for each in report.skipped]
    notes += [f"Note: {each.message}" for each in report.warnings]
    if more := notes[_WARNINGS_SHOWN:]:
        notes[_WARNINGS_SHOWN:] = [f"And {counted(len(more), 'more note')}"]
    return " ".join(f"{sentence.rstrip('.')}." for sentence in (f"{name} {what}", *notes))
