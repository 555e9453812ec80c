"""A REST connection to Discord, which any worker can have without holding the gateway."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from adapters.discord import wording
from adapters.discord.config import DiscordConfig
from adapters.discord.failures import FAILURES, delivery_error
from core.errors import DeliveryError

_DEADLINE = 120.0
"""For one use of the session, with its waits for rate limits."""
CLIENT_OPTIONS: dict[str, Any] = {
    # An edit forgets the mentions that the post allowed, so the rule sits on the client.
    "allowed_mentions": discord.AllowedMentions.none(),
    "max_messages": None,
    "max_ratelimit_timeout": 30.0,
}


def prepare_library(config: DiscordConfig) -> None:
    """discord.py keeps these on its classes, so they hold for the whole process."""
    if config.api_url:
        Route.BASE = config.api_url.rstrip("/")
    if config.gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(config.gateway_url)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class TokenRefusedError(DeliveryError):
    """Not permanent: a stored question can wait for the operator to fix the token."""


class Session:
    def __init__(self, token: str, *, client: discord.Client | None = None) -> None:
        """`client` is one that is already logged in."""
        self._token = token
        self._client = client
        self._logging_in = asyncio.Lock()

    @asynccontextmanager
    async def use(self) -> AsyncIterator[discord.Client]:
        """The client, logged in. Whatever fails inside comes out as a `DeliveryError`."""
        try:
            async with asyncio.timeout(_DEADLINE):
                client = await self._log_in()
                try:
                    yield client
                except asyncio.CancelledError:
                    # Cancelled while it sits out a global 429, the library never lifts its ban.
                    client.http._global_over.set()
                    raise
        except (discord.LoginFailure, *FAILURES) as error:
            if isinstance(error, discord.LoginFailure) or getattr(error, "status", 0) == 401:
                raise TokenRefusedError(wording.BAD_TOKEN, retry_after=60.0) from None
            raise delivery_error(error) from None

    async def close(self) -> None:
        client, self._client = self._client, None
        if client:
            await client.close()

    async def _log_in(self) -> discord.Client:
        async with self._logging_in:
            if self._client is None:
                # It never identifies, but without this intent the library logs a warning.
                client = discord.Client(intents=discord.Intents(guilds=True), **CLIENT_OPTIONS)
                try:
                    await client.login(self._token)
                except BaseException:
                    await client.close()
                    raise
                self._client = client
            return self._client
