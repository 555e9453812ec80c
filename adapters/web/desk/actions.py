"""What the desk's forms do. Each reply says what happened, and may name the page to go on to."""

from dataclasses import dataclass

from aiohttp import web
from pydantic import Field

from adapters.web.bodies import ApprovedBody, Name, RequestBody, Text
from adapters.web.desk.finding import ID, find_approved, find_gap
from adapters.web.desk.queries import DocumentsQuery
from adapters.web.views.desk.documents import MAX_UPLOAD_BYTES, TOO_LARGE
from adapters.web.wire import RequestError, read_body, read_query, unless_refused
from core.desk.overview import Desk
from core.errors import InputError
from core.knowledge.catalogue import Report
from core.text.wording import counted

_WARNINGS_SHOWN = 3


class _ApprovalBody(ApprovedBody):
    replaces: Name | None = None
    gap_id: Name | None = None
    run_id: Name | None = None


class _UploadQuery(RequestBody):
    name: Text
    collection: Name


class _DocumentBody(RequestBody):
    collection: Name
    path: Text = Field(min_length=1)
    shelf: Text | None = None


@dataclass(frozen=True)
class Actions:
    desk: Desk

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post(f"/desk/gaps/{ID}/close", self._close_gap),
            web.post(f"/desk/calls/{ID}/close", self._close_call),
            web.post("/desk/approved", self._approve),
            web.post(f"/desk/approved/{ID}/retire", self._retire),
            web.post("/desk/documents", self._upload),
            web.post("/desk/documents/remove", self._remove),
        ]

    async def _close_gap(self, request: web.Request) -> web.Response:
        await self.desk.close_gap((await find_gap(self.desk, request)).id)
        return _done("The gap is closed. It comes back if the question is missed again.")

    async def _close_call(self, request: web.Request) -> web.Response:
        await self.desk.close_call(request.match_info["id"])
        return _done("The call is marked as handled.")

    async def _approve(self, request: web.Request) -> web.Response:
        body = await read_body(request, _ApprovalBody)
        unless_refused(await self.desk.approve(**body.model_dump()))
        if body.gap_id:
            return _done("The answer is saved, and its gap is closed.", "/desk/gaps")
        return _done("The answer is saved, and Redraft uses it from now on.", "/desk/approved")

    async def _retire(self, request: web.Request) -> web.Response:
        await self.desk.retire((await find_approved(self.desk, request)).id)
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

    async def _remove(self, request: web.Request) -> web.Response:
        document = await read_body(request, _DocumentBody)
        try:
            await self.desk.remove_document(document.collection, document.path, document.shelf)
        except InputError as error:
            raise RequestError(400, str(error)) from None
        return _done(f"{document.path} is removed from {document.collection}.")


def _done(said: str, location: str | None = None) -> web.Response:
    return web.json_response({"said": said, "location": location})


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
