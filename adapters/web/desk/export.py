"""The desk's two downloads."""

import codecs
import json
import logging
from dataclasses import dataclass

from aiohttp import web

from adapters.web.desk.queries import RunsQuery
from adapters.web.desk.spreadsheet import COLUMNS, as_csv, cells
from adapters.web.wire import explain, read_query
from core.desk.overview import Desk

_PIECE_BYTES = 64 * 1024

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Export:
    desk: Desk

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/desk/export/runs", self._runs, allow_head=False),
            web.get("/desk/export/examples", self._examples),
        ]

    async def _runs(self, request: web.Request) -> web.StreamResponse:
        lines = self.desk.export(read_query(request, RunsQuery).wanted)
        response = web.StreamResponse(headers=_download("redraft-runs.csv", "text/csv"))
        # Without the mark, Excel reads the file in the machine's old code page.
        piece = bytearray(codecs.BOM_UTF8 + as_csv([COLUMNS]))
        try:
            async for line in lines:
                piece += as_csv([cells(line)])
                if len(piece) >= _PIECE_BYTES:
                    await response.prepare(request)
                    await response.write(bytes(piece))
                    piece.clear()
            await response.prepare(request)
            await response.write(bytes(piece))
        except Exception as error:
            if not response.prepared:
                raise
            if not isinstance(error, ConnectionError):
                log.warning("An export was cut short: %s", explain(error))
            # The status line is gone. A broken connection keeps half a file from passing as whole.
            if request.transport:
                request.transport.close()
        return response

    async def _examples(self, _request: web.Request) -> web.Response:
        rows = (each.model_dump(exclude_defaults=True) for each in await self.desk.examples())
        text = "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows)
        headers = _download("redraft-examples.jsonl", "application/jsonl")
        return web.Response(body=text.encode(errors="replace"), headers=headers)


def _download(name: str, media_type: str) -> dict[str, str]:
    return {
        "Content-Type": f"{media_type}; charset=utf-8",
        "Content-Disposition": f'attachment; filename="{name}"',
    }
