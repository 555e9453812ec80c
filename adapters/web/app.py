"""The web server: putting it together, and opening and closing its port."""

import errno
import logging
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial

from aiohttp import web
from aiohttp.typedefs import Handler

from adapters.web.api import ApiRoutes
from adapters.web.bodies import ConfigReply
from adapters.web.config import WebConfig
from adapters.web.desk.actions import Actions
from adapters.web.desk.export import Export
from adapters.web.desk.pages import Pages
from adapters.web.guards import CLOSED, add_headers, guard
from adapters.web.page import PageRoutes, Sample
from adapters.web.runs import Runs
from adapters.web.sign_in import SignIn
from adapters.web.wire import MAX_BODY_BYTES, RequestError, explain_errors
from core.assistant import Assistant
from core.desk.overview import Desk
from core.errors import SetupError
from core.model import ModelInfo

_SHUTDOWN_SECONDS = 1.5
_NO_SLACK = "Slack over HTTP is off: set SLACK_BOT_TOKEN and SLACK_SIGNING_SECRET."
_NO_MCP = "MCP is off: install Redraft with its extra, as in pip install '.[mcp]', and restart."

log = logging.getLogger(__name__)


def create_app(
    config: WebConfig,
    assistant: Assistant,
    *,
    desk: Desk,
    sample: Sample,
    model: ModelInfo,
    model_status: Callable[[], str],
    max_revisions: int,
    ready: Callable[[], Awaitable[bool]],
    metrics: Callable[[], Awaitable[bytes]],
    slack_events: Handler | None,
    mcp: Handler | None,
) -> web.Application:
    sign_in = SignIn(config.token) if config.token else None
    runs = Runs(assistant)
    described = ConfigReply(
        **model.model_dump(include={"provider", "endpoint", "router_name", "models"}),
        router_enabled=model.router_name is not None,
        max_revisions=max_revisions,
    )
    trim_slash = web.normalize_path_middleware(append_slash=False, remove_slash=True)
    app = web.Application(
        middlewares=[trim_slash, explain_errors, guard(config, sign_in)],
        client_max_size=MAX_BODY_BYTES,
    )
    api = ApiRoutes(assistant, desk, runs, described, ready=ready, metrics=metrics)
    page = PageRoutes(assistant, desk, runs, sample, model, model_status)
    for part in (api, page, Pages(desk, model), Actions(desk), Export(desk)):
        app.add_routes(part.routes())
    app.router.add_post("/slack/events", slack_events or partial(_switched_off, _NO_SLACK))
    app.router.add_post("/mcp", mcp or partial(_switched_off, _NO_MCP))
    if sign_in:
        app.add_routes(sign_in.routes())
    app.on_response_prepare.append(add_headers)
    app.on_shutdown.append(runs.release)
    return app


@asynccontextmanager
async def listening(app: web.Application, config: WebConfig) -> AsyncIterator[str]:
    """Serve `app`, and yield the URL at which this machine reaches it."""
    # No access log: a run's id is all that it takes to read the run.
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=_SHUTDOWN_SECONDS)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, config.host, config.port).start()
        except (OSError, OverflowError, UnicodeError) as error:
            raise SetupError(_why_not_bound(error, config)) from error
        if config.closed:
            log.warning(CLOSED)
        yield _url(*runner.addresses[0][:2])
    finally:
        await runner.cleanup()


async def _switched_off(reason: str, _request: web.Request) -> web.Response:
    raise RequestError(404, reason)


def _why_not_bound(error: Exception, config: WebConfig) -> str:
    code = error.errno if isinstance(error, OSError) else None
    if code == errno.EADDRINUSE:
        return f"PORT {config.port} is in use. Stop the program that has it, or set another PORT."
    if code == errno.EACCES or isinstance(error, OverflowError):
        return f"PORT {config.port} can't be used. Set PORT to a number from 1024 to 65535."
    if code in (None, errno.EADDRNOTAVAIL) or isinstance(error, socket.gaierror):
        return f"HOST {config.host!r} is not an address of this machine. Try 127.0.0.1 or 0.0.0.0."
    return f"Can't listen on HOST {config.host!r} and PORT {config.port}: {error}."


def _url(address: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
