"""How the fake Slack reaches the app: Socket Mode or signed HTTP, with Slack's retries."""

import asyncio
import hashlib
import hmac
import json
import random
import time
import uuid
from dataclasses import dataclass
from urllib.parse import urlencode

import aiohttp
from aiohttp import web

from tests.fakes.slack_workspace import SIGNING_SECRET


def signed(body: bytes, *, secret=SIGNING_SECRET, age=0):
    stamp = str(int(time.time()) - age)
    digest = hmac.new(secret.encode(), f"v0:{stamp}:".encode() + body, hashlib.sha256)
    return {"X-Slack-Request-Timestamp": stamp, "X-Slack-Signature": f"v0={digest.hexdigest()}"}


@dataclass(frozen=True)
class Ack:
    body: dict


class Delivery:
    def __init__(self, *, ack_timeout, retry_delays):
        self.ack_timeout, self.retry_delays = ack_timeout, retry_delays
        self.request_urls = []
        """Where set, payloads go to any one of these over HTTP, and not to the sockets."""
        self.sockets = {}
        self.retries = 0
        self._tickets = set()
        self._waiting = {}
        self._random = random.Random(0)
        self._session = aiohttp.ClientSession()

    def socket_url(self, base):
        ticket = uuid.uuid4().hex
        self._tickets.add(ticket)
        return f"{base.replace('http', 'ws', 1)}/link?ticket={ticket}"

    async def accept(self, request):
        """A URL serves once, and an app may hold ten connections."""
        ticket = request.query.get("ticket")
        if ticket not in self._tickets or len(self.sockets) >= 10:
            raise web.HTTPForbidden
        self._tickets.remove(ticket)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self.sockets[socket] = request.transport
        try:
            await socket.send_json({"type": "hello", "num_connections": len(self.sockets)})
            async for frame in socket:
                if frame.type is aiohttp.WSMsgType.TEXT:
                    ack = self._waiting.get(frame.json().get("envelope_id"))
                    if ack and not ack.done():
                        ack.set_result(Ack(frame.json().get("payload") or {}))
        finally:
            self.sockets.pop(socket, None)
        return socket

    async def refresh(self):
        """Slack asks for a new connection every few hours."""
        for socket in list(self.sockets):
            await socket.send_json({"type": "disconnect", "reason": "refresh_requested"})

    def drop(self):
        """Cut every connection without a goodbye."""
        while self.sockets:
            self.sockets.popitem()[1].abort()

    async def send(self, kind, payload):
        """The app's acknowledgement, or False. Only events are retried."""
        delays = (0, *self.retry_delays) if kind == "events_api" else (0,)
        for attempt, delay in enumerate(delays):
            await asyncio.sleep(delay)
            self.retries += attempt > 0
            send = self._over_http if self.request_urls else self._over_socket
            try:
                async with asyncio.timeout(self.ack_timeout):
                    if ack := await send(kind, payload, attempt):
                        return ack
            except (TimeoutError, aiohttp.ClientError, ConnectionError):
                pass
        return False

    async def _over_socket(self, kind, payload, attempt):
        if not self.sockets:
            return False
        id = str(uuid.uuid4())
        envelope = {"type": kind, "envelope_id": id, "payload": payload, "retry_attempt": attempt}
        self._waiting[id] = asyncio.get_running_loop().create_future()
        try:
            await self._random.choice(list(self.sockets)).send_json(envelope)
            return await self._waiting[id]
        finally:
            del self._waiting[id]

    async def _over_http(self, kind, payload, attempt):
        if kind == "events_api":
            body, media_type = json.dumps(payload), "application/json"
        else:
            form = payload if kind == "slash_commands" else {"payload": json.dumps(payload)}
            body, media_type = urlencode(form), "application/x-www-form-urlencoded"
        headers = signed(body.encode()) | {"Content-Type": media_type}
        if attempt:
            headers |= {"X-Slack-Retry-Num": str(attempt), "X-Slack-Retry-Reason": "http_error"}
        url = self._random.choice(self.request_urls)
        async with self._session.post(url, data=body.encode(), headers=headers) as response:
            is_json = response.content_type == "application/json"
            return 200 <= response.status < 300 and Ack(await response.json() if is_json else {})

    async def close(self):
        self.drop()
        await self._session.close()
