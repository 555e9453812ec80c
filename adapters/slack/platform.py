"""Slack, put together."""

import asyncio
from collections.abc import Callable

from aiohttp import web
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_sdk.signature import SignatureVerifier

from adapters.chat.pacing import EditPacer
from adapters.chat.presenter import Presenter
from adapters.slack.api import Api
from adapters.slack.background import Background
from adapters.slack.config import SlackConfig
from adapters.slack.connection import outlast_outage, stay_connected
from adapters.slack.directory import Directory
from adapters.slack.groups import StaffGroups
from adapters.slack.interactions import SlackInteractions
from adapters.slack.notices import Notices
from adapters.slack.place import PLATFORM
from adapters.slack.questions import Questions
from adapters.slack.routes import bolt_app
from adapters.slack.transport import SlackTransport
from core.assistant import Assistant, Surface
from core.errors import SetupError


class SlackPlatform:
    def __init__(
        self, config: SlackConfig, assistant: Assistant, *, workers: Callable[[], int] = lambda: 1
    ) -> None:
        """`workers` says how many processes share the workspace's allowance of edits."""
        self._config = config
        self._api = api = Api(config)
        self._pacer = EditPacer(lambda: config.edits_per_minute / max(workers(), 1))
        self._background = background = Background()
        directory, notices = Directory(api), Notices(api)
        groups = StaffGroups(api, lambda: assistant.staff_roles(PLATFORM))
        self._lookups = (directory.lookups, groups.lookups)
        self.surface: Surface = Presenter(
            SlackTransport(api, directory, notices), self._pacer, show_drafts=config.show_drafts
        )
        questions = Questions(
            assistant,
            api,
            directory,
            groups,
            notices,
            background,
            reply_in_thread=config.reply_in_thread,
        )
        interactions = SlackInteractions(assistant, api, directory, groups, notices, background)
        self._app = bolt_app(api, questions, interactions)

    async def listen(self) -> None:
        """Run until cancelled, through any outage. A refused token raises `SetupError`."""
        if not (self._config.app_token or self._config.signing_secret):
            raise SetupError(
                "SLACK_BOT_TOKEN needs SLACK_APP_TOKEN (Socket Mode) "
                "or SLACK_SIGNING_SECRET (HTTP) beside it."
            )
        await outlast_outage(self._api.identity, setting="SLACK_BOT_TOKEN")
        if self._config.app_token:
            await stay_connected(self._app, self._api, self._config.app_token)
        await asyncio.Event().wait()

    async def handle_http(self, request: web.Request) -> web.Response:
        """Serve `POST /slack/events`: events, commands and interactivity alike."""
        if not (secret := self._config.signing_secret):
            return _refusal(403, "Slack over HTTP is off, since SLACK_SIGNING_SECRET is not set.")
        if not SignatureVerifier(secret).is_valid_request(await request.read(), request.headers):
            return _refusal(401, "The request does not carry a current signature from Slack.")
        try:
            parsed = await to_bolt_request(request)
        except ValueError:
            return _refusal(400, "The body is neither JSON nor a form.")
        return await to_aiohttp_response(await self._app.async_dispatch(parsed))

    async def close(self) -> None:
        """Call it after `listen` has been cancelled and the last run has been handed over."""
        await self._background.close()
        await self._pacer.close()
        for lookups in self._lookups:
            await lookups.close()
        await self._api.close()


def _refusal(status: int, reason: str) -> web.Response:
    return web.json_response({"error": reason}, status=status)
