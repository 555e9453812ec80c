"""The fake Discord's HTTP side: authentication, the rate limit and injected faults."""

import json
import random
import time
from collections import Counter, defaultdict, deque

from aiohttp import web

from tests.fakes.discord_world import ApiError

FAULTS = ("429", "502", "503", "drop_before", "drop_after", "502_after")
"""The last two strike after the write has been made."""


def _reply(status, payload, headers=None):
    # discord.py takes JSON only without a charset, and obeys a 429 only with `Via`.
    headers = {"Content-Type": "application/json", "Via": "1.1 google"} | (headers or {})
    return web.Response(status=status, body=json.dumps(payload).encode(), headers=headers)


def _slow_down(seconds, *, everywhere=False):
    body = {"message": "You are being rate limited.", "retry_after": seconds, "global": everywhere}
    return _reply(429, body)


class Server:
    def __init__(self, world, api, gateway, *, seed, requests_per_second):
        self.world = world
        self.fault_rate = 0.0
        self.planned = defaultdict(deque)
        self.calls, self.faults, self.errors = Counter(), Counter(), Counter()
        self.limited = 0
        """Calls that went over the real limit."""
        self._random = random.Random(seed)
        self._requests_per_second = requests_per_second
        self._second, self._used = 0.0, 0
        app = web.Application()
        app.router.add_get("/gateway", gateway.connect)
        app.router.add_get("/attachments/{channel}/{message}/{file}", self._attachment)
        for (method, path), handler in api.routes().items():
            app.router.add_route(method, "/api/v10" + path, self._route(handler))
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)

    async def start(self):
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        return self._runner.addresses[0][1]

    async def stop(self):
        await self._runner.cleanup()

    def _route(self, handler):
        async def respond(request):
            text = await request.text()
            self.calls[handler.__name__] += 1
            if refusal := self._admit(request):
                return refusal
            fault = self._next_fault(handler.__name__)
            if fault is None or fault.endswith("_after"):
                response = self._call(handler, request, json.loads(text) if text else {})
            return self._strike(fault, request) if fault else response

        return respond

    def _admit(self, request):
        if "token" in request.match_info:  # an interaction's routes are exempt from both
            return None
        if request.headers.get("Authorization") != f"Bot {self.world.token}":
            return _reply(401, {"code": 0, "message": "401: Unauthorized"})
        now = time.monotonic()
        if now - self._second >= 1:
            self._second, self._used = now, 0
        self._used += 1
        if self._used > self._requests_per_second:
            self.limited += 1
            return _slow_down(self._second + 1 - now, everywhere=True)
        return None

    def _next_fault(self, route):
        if self.planned[route]:
            return self.planned[route].popleft()
        if self._random.random() < self.fault_rate:
            return self._random.choice(FAULTS)
        return None

    def _strike(self, fault, request):
        self.faults[fault] += 1
        if fault == "429":
            return _slow_down(0.02)
        if fault == "429_global":
            return _slow_down(20, everywhere=True)
        if fault.startswith("drop"):
            if request.transport:
                request.transport.abort()
            return web.Response()
        return web.Response(status=int(fault[:3]), text="upstream connect error")

    def _call(self, handler, request, body):
        try:
            payload = handler({**request.query, **request.match_info}, body)
        except ApiError as error:
            self.errors[error.code] += 1
            return _reply(error.status, {"code": error.code, "message": str(error)})
        bucket = {
            "X-RateLimit-Bucket": handler.__name__,
            "X-RateLimit-Limit": "50",
            "X-RateLimit-Remaining": "49",
            "X-RateLimit-Reset-After": "0.05",
        }
        if payload is None:
            return web.Response(status=204, headers=bucket)
        return _reply(200, payload, bucket)

    async def _attachment(self, request):
        self.calls["attachment"] += 1
        channel, message, file = (int(part) for part in request.match_info.values())
        return web.Response(body=self.world.channels[channel].messages[message].files[file][1])
