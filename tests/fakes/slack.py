"""A Slack on loopback, for the real client libraries in this process or in others.

    async with FakeSlack() as slack:
        ...  # start the app with `slack.env`
        await slack.connected()
        question = await slack.mention("What is RAG?")
        await slack.until(lambda: slack.answers(question))

A person's action returns once the app has acknowledged it, or Slack has given up.
"""

import asyncio
import uuid
from collections import Counter

from aiohttp import web

from tests.fakes.slack_api import Methods
from tests.fakes.slack_delivery import Delivery
from tests.fakes.slack_faults import TRANSIENT, Faults, Refusal
from tests.fakes.slack_modals import Modals
from tests.fakes.slack_workspace import (
    APP_TOKEN,
    BOT,
    BOT_TOKEN,
    TEAM,
    Private,
    Version,
    Workspace,
)

ASKER, GENERAL = "U0ASKER", "C0GENERAL"
_EVENTS = {"channel": "channels", "group": "groups", "im": "im", "mpim": "mpim"}


class FakeSlack(Workspace):
    def __init__(self, *, minute=60.0, ack_timeout=3.0, retry_delays=(0, 60, 300), echoes=True):
        """`minute` is the seconds over which rate limits count; 0 lifts them. With `echoes`, the
        app gets events for its own posts and edits, as it does from Slack."""
        super().__init__()
        self.faults = Faults(minute)
        self.modals = Modals()
        self.calls = Counter()
        self.refuse_blocks = False
        self.tells_of_sharing = True
        self.page_size = 1000
        self.last_interaction = None
        self._echoes = echoes
        self._timing = {"ack_timeout": ack_timeout, "retry_delays": retry_delays}
        self._methods = Methods(self)
        self._responders = {}
        self._tasks = set()

    async def __aenter__(self):
        self.delivery = Delivery(**self._timing)
        app = web.Application()
        app.router.add_route("*", "/api/{method}", self._serve_api)
        app.router.add_get("/link", self._serve_socket)
        app.router.add_get("/files/{id}", self._serve_file)
        app.router.add_post("/respond/{key}", self._serve_response_url)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.api_url = f"{self.url}/api/"
        return self

    async def __aexit__(self, *_):
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.delivery.close()
        await self._runner.cleanup()

    @property
    def env(self):
        """The settings for Socket Mode."""
        tokens = {"SLACK_BOT_TOKEN": BOT_TOKEN, "SLACK_APP_TOKEN": APP_TOKEN}
        return tokens | {"SLACK_API_URL": self.api_url}

    async def until(self, condition, *, timeout=30):
        async with asyncio.timeout(timeout):
            while not (result := condition()):
                await asyncio.sleep(0.01)
        return result

    async def connected(self, count=1, *, timeout=30):
        await self.until(lambda: len(self.delivery.sockets) >= count, timeout=timeout)

    # What people do

    async def say(self, text, *, channel=GENERAL, user=ASKER, thread_ts=None, **extra):
        """`text` is in Slack's own markup. `extra` joins the payload: `files`, `bot_id`, …"""
        if "files" in extra:
            extra.setdefault("subtype", "file_share")
        message = self.write(channel, user, Version(text), thread_ts=thread_ts, extra=extra)
        await self.announce(message)
        return message

    async def mention(self, text, **options):
        return await self.say(f"<@{BOT}> {text}".strip(), **options)

    async def dm(self, text, *, user=ASKER, **options):
        return await self.say(text, channel=self.dm_channel(user), user=user, **options)

    async def reply(self, to, text, **options):
        return await self.say(text, channel=to.channel, thread_ts=to.thread_ts or to.ts, **options)

    async def announce(self, message):
        """Send a message's events. Calling it again is a repeated delivery."""
        sent = (self._event(message.channel, message.payload()), self._mentioned(message))
        message.acknowledged = all(await asyncio.gather(*sent))

    async def edit(self, message, text):
        previous, now = message.payload(), self.next_ts()
        message.versions.append(Version(text))
        message.extra["edited"] = {"user": message.user, "ts": now}
        changed = {"subtype": "message_changed", "ts": now, "previous_message": previous}
        await self._event(message.channel, changed | {"message": message.payload()})
        await self._mentioned(message)

    async def delete(self, message):
        """A message with replies isn't removed, but changed into a tombstone."""
        event = {"ts": self.next_ts(), "hidden": True, "previous_message": message.payload()}
        message.deleted = True
        if self.under(message.channel, message.ts):
            event |= {"subtype": "message_changed", "message": message.payload()}
        else:
            event |= {"subtype": "message_deleted", "deleted_ts": message.ts}
        return await self._event(message.channel, event)

    async def slash(self, text, *, channel=GENERAL, user=ASKER):
        command = self.features["slash_commands"][0]["command"]
        payload = {"command": command, "text": text, "team_id": TEAM}
        payload |= {"channel_name": self.channels[channel].name}
        payload |= {"channel_id": channel, "user_id": user} | self._interaction(channel, user)
        return await self.delivery.send("slash_commands", payload)

    async def click(self, message, label, *, user=ASKER, confirm=False):
        if "confirm" in message.buttons[label] and not confirm:
            return False
        container = {"type": "message", "channel_id": message.channel, "message_ts": message.ts}
        action = {"actions": [message.buttons[label] | {"block_id": "b"}], "container": container}
        return await self._interact("block_actions", message, user, action)

    async def shortcut(self, message, name="Check this", *, user=ASKER):
        [id] = [s["callback_id"] for s in self.features["shortcuts"] if s["name"] == name]
        return await self._interact("message_action", message, user, {"callback_id": id})

    async def modal(self, user=ASKER):
        """The person's open modal, once it has been filled."""
        return await self.until(
            lambda: (m := self.modals.of(user)) and m.shown != "One moment…" and m
        )

    async def submit(self, modal):
        """Whether the modal closed. If not, its `errors` say why."""
        payload = {"type": "view_submission", "team": {"id": TEAM}, "view": modal.submitted()}
        payload |= {"user": {"id": modal.user, "team_id": TEAM}}
        modal.respond(await self.delivery.send("interactive", payload))
        return not modal.is_open

    def upload(self, name, content, *, mimetype="text/plain", **fields):
        """A file for `files=[…]`."""
        id = f"F{len(self.files):04}"
        file = {"id": id, "name": name, "size": len(content), "mimetype": mimetype}
        file |= {"url_private": f"{self.url}/files/{id}"} | fields
        self.files[id] = (file, content)
        return file

    # What Slack sends

    def echo(self, channel, event):
        if self._echoes:
            task = asyncio.create_task(self._event(channel, event))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _mentioned(self, message):
        if f"<@{BOT}>" not in message.text or self.channels[message.channel].kind == "im":
            return True
        event = {key: value for key, value in message.payload().items() if key != "subtype"}
        return await self._event(message.channel, event | {"type": "app_mention"})

    async def _event(self, channel_id, event):
        channel = self.channels[channel_id]
        event = {"type": "message", "channel": channel_id, "event_ts": event["ts"]} | event
        name = event["type"]
        if name == "message":
            name, event["channel_type"] = f"message.{_EVENTS[channel.kind]}", channel.kind
        if name not in self.events or not channel.joined:
            return True
        payload = {"type": "event_callback", "team_id": TEAM, "event": event}
        payload |= {"event_id": f"Ev{uuid.uuid4().hex}"}
        if self.tells_of_sharing:
            payload["is_ext_shared_channel"] = channel.shared
        copies = 2 if self.faults.repeats() else 1
        sent = (self.delivery.send("events_api", payload) for _ in range(copies))
        return any(await asyncio.gather(*sent))

    def _interaction(self, channel, user):
        key = uuid.uuid4().hex
        self._responders[key] = [(user, channel)] * 5
        return {
            "trigger_id": self.modals.trigger(user),
            "response_url": f"{self.url}/respond/{key}",
        }

    async def _interact(self, kind, message, user, fields):
        payload = {"type": kind, "team": {"id": TEAM}, "user": {"id": user, "team_id": TEAM}}
        channel = {"id": message.channel, "name": self.channels[message.channel].name}
        payload |= {"channel": channel, "message": message.payload()}
        payload |= self._interaction(message.channel, user) | fields
        self.last_interaction = payload
        return await self.delivery.send("interactive", payload)

    # What Slack serves

    async def _serve_api(self, request):
        method = request.match_info["method"]
        is_json = request.content_type == "application/json"
        args = {**request.query, **await (request.json() if is_json else request.post())}
        self.calls[method] += 1
        fault = self.faults.draw(method)
        if fault == "500":
            return web.Response(status=500, text="<h1>Server error</h1>", content_type="text/html")
        if fault == "429":
            return self._slow_down(self.faults.retry_after)
        if wait := self.faults.wait_for(method, args.get("channel")):
            return self._slow_down(wait)
        if fault in (None, "drop_after", "fatal_after"):
            body = self._call(method, args, request.headers.get("Authorization"))
        if fault in ("drop_before", "drop_after") and request.transport:
            request.transport.abort()
        if fault:
            body = {"ok": False, "error": "fatal_error" if fault in TRANSIENT else fault}
        return web.json_response(body, headers={"X-OAuth-Scopes": ",".join(sorted(self.scopes))})

    def _slow_down(self, seconds):
        body = {"ok": False, "error": "ratelimited"}
        return web.json_response(body, status=429, headers={"Retry-After": str(seconds)})

    def _call(self, method, args, authorization):
        token = APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN
        if authorization != f"Bearer {token}":
            known = authorization in (f"Bearer {APP_TOKEN}", f"Bearer {BOT_TOKEN}")
            return {"ok": False, "error": "not_allowed_token_type" if known else "invalid_auth"}
        if not (serve := getattr(self._methods, method.replace(".", "_"), None)):
            return {"ok": False, "error": "unknown_method"}
        try:
            return {"ok": True} | serve(args)
        except Refusal as refusal:
            return refusal.body

    async def _serve_socket(self, request):
        if self.faults.draw("link"):
            raise web.HTTPServiceUnavailable
        return await self.delivery.accept(request)

    async def _serve_file(self, request):
        self.calls["file"] += 1
        allowed = request.headers.get("Authorization") == f"Bearer {BOT_TOKEN}"
        if not allowed or self.faults.draw("file") == "invalid_auth":
            return web.Response(text="<h1>Sign in to Slack</h1>", content_type="text/html")
        file, content = self.files[request.match_info["id"]]
        return web.Response(body=content, content_type=file["mimetype"])

    async def _serve_response_url(self, request):
        uses = self._responders.get(request.match_info["key"])
        if not uses or self.faults.draw("response_url") == "expired_url":
            return web.Response(status=404, text="used_url")
        try:
            version = self._methods.version(await request.json())
        except Refusal as refusal:
            return web.Response(status=400, text=refusal.body["error"])
        self.private.append(Private(*uses.pop(), "response_url", version))
        return web.Response(text="ok")
