"""The SDK's server as a route of ours."""

import asyncio
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING

from aiohttp import web
from aiohttp.typedefs import Handler

from core.assistant import Assistant
from core.desk.overview import Desk

if TYPE_CHECKING:
    from mcp.server.mcpserver import MCPServer


def mcp_handler(assistant: Assistant, desk: Desk) -> Handler | None:
    """None without the `mcp` extra."""
    return _Route(assistant, desk).handle if find_spec("mcp") else None


class _Route:
    """The SDK is large and slow to import, so that waits for the first request, off the loop."""

    def __init__(self, assistant: Assistant, desk: Desk) -> None:
        self._assistant = assistant
        self._desk = desk

    @cached_property
    def _server(self) -> "MCPServer":
        from adapters.mcp.tools import tool_server

        return tool_server(self._assistant, self._desk)

    async def handle(self, request: web.Request) -> web.Response:
        """No session outlasts a request, so any worker can answer the next one."""
        body = await request.read()
        server = await asyncio.to_thread(lambda: self._server)
        from httpx2 import ASGITransport, Request
        from mcp.server.transport_security import TransportSecuritySettings

        # Our own guard has checked the Host and the Origin, and it knows of proxies.
        unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        app = server.streamable_http_app(
            stateless_http=True, json_response=True, transport_security=unchecked
        )
        inner = Request("POST", "http://localhost/mcp", headers=request.raw_headers, content=body)
        async with server.session_manager.run():
            reply = await ASGITransport(app).handle_async_request(inner)
        return web.Response(
            body=await reply.aread(), status=reply.status_code, headers=dict(reply.headers)
        )
