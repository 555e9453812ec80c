"""The fake Discord's gateway: sessions that identify, get events, drop and resume."""

import asyncio
import contextlib
import json
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

from tests.fakes import discord_payloads as payloads

MESSAGE_CONTENT = 1 << 15
PRIVILEGED = 1 << 1 | 1 << 8 | MESSAGE_CONTENT
RESUMABLE_SECONDS = 60


@dataclass(eq=False)
class Session:
    id: str
    intents: int
    frames: list = field(default_factory=list)
    socket: web.WebSocketResponse | None = None
    outbox: asyncio.Queue | None = None
    dropped_at: float = 0.0
    heard: int = 0
    """The sequence number in the client's last heartbeat."""

    def send(self, event, data):
        frame = json.dumps({"op": 0, "t": event, "s": len(self.frames) + 1, "d": data})
        self.frames.append(frame)
        if self.socket is not None:
            self.outbox.put_nowait(frame)


class Gateway:
    def __init__(self, world):
        self.world = world
        self.sessions = {}
        self.identifies = 0
        self.resumes = 0
        self.most_open = 0
        """The most sessions that were ever connected at once."""
        self.down = False
        self._sockets = set()

    @property
    def open_sessions(self):
        return sum(session.socket is not None for session in self.sessions.values())

    def dispatch(self, event, data):
        for session in self._live():
            session.send(event, data)

    def dispatch_message(self, event, message):
        guild = message.channel.guild
        if not message.channel.allows("view_channel"):
            return
        for session in self._live():
            privileged = bool(session.intents & MESSAGE_CONTENT)
            data = payloads.message(self.world, message, privileged=privileged)
            if guild:
                data |= {
                    "guild_id": str(guild.id),
                    "member": payloads.member(message.author, guild),
                }
            session.send(event, data)

    async def caught_up(self):
        """Ask for heartbeats until every connected client has read all its events."""
        for session in list(self.sessions.values()):
            while session.socket is not None and session.heard < len(session.frames):
                asked = len(session.frames)
                session.outbox.put_nowait(json.dumps({"op": 1, "d": None}))
                while session.socket is not None and session.heard < asked:
                    await asyncio.sleep(0.001)

    async def drop(self, *, resumable=True, code=4000):
        sockets = list(self._sockets)
        for session in self.sessions.values():
            session.socket, session.dropped_at = None, self.world.now()
        if not resumable:
            self.sessions.clear()
        await asyncio.gather(*(socket.close(code=code) for socket in sockets))

    def _live(self):
        oldest = self.world.now() - RESUMABLE_SECONDS
        for session in list(self.sessions.values()):
            if session.socket is None and session.dropped_at < oldest:
                del self.sessions[session.id]
        return self.sessions.values()

    async def connect(self, request):
        if self.down:
            return web.Response(status=503)
        socket, outbox = web.WebSocketResponse(timeout=1), asyncio.Queue()
        await socket.prepare(request)
        self._sockets.add(socket)
        writer = asyncio.create_task(self._write(socket, outbox))
        outbox.put_nowait(json.dumps({"op": 10, "d": {"heartbeat_interval": 41_250}}))
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._receive(socket, outbox, frame.json())
        finally:
            writer.cancel()
            self._sockets.discard(socket)
            for session in [s for s in self.sessions.values() if s.socket is socket]:
                session.socket, session.dropped_at = None, self.world.now()
        return socket

    @staticmethod
    async def _write(socket, outbox):
        with contextlib.suppress(ConnectionError):
            while True:
                await socket.send_str(await outbox.get())

    async def _receive(self, socket, outbox, frame):
        op, data = frame["op"], frame["d"]
        allowed = MESSAGE_CONTENT if self.world.content_intent else 0
        if op == 1:
            for session in self.sessions.values():
                if session.socket is socket:
                    session.heard = data or 0
            outbox.put_nowait(json.dumps({"op": 11}))
        elif op in (2, 6) and data["token"] != self.world.token:
            await socket.close(code=4004)
        elif op == 2 and data["intents"] & PRIVILEGED & ~allowed:
            await socket.close(code=4014)
        elif op == 2:
            self._identify(socket, outbox, data["intents"])
        elif op == 6:
            self._resume(socket, outbox, data)
        self.most_open = max(self.most_open, self.open_sessions)

    def _identify(self, socket, outbox, intents):
        self.identifies += 1
        world = self.world
        session = Session(f"session-{self.identifies}", intents, socket=socket, outbox=outbox)
        self.sessions[session.id] = session
        ready = {
            "v": 10,
            "user": payloads.user(world.bot),
            "guilds": [{"id": str(guild_id), "unavailable": True} for guild_id in world.guilds],
            "session_id": session.id,
            "resume_gateway_url": world.gateway_url,
            "application": {"id": str(world.bot.id), "flags": 0},
        }
        session.send("READY", ready)
        for guild in world.guilds.values():
            session.send("GUILD_CREATE", payloads.guild_create(world, guild))

    def _resume(self, socket, outbox, data):
        session = next((s for s in self._live() if s.id == data["session_id"]), None)
        if session is None:
            outbox.put_nowait(json.dumps({"op": 9, "d": False}))
            return
        self.resumes += 1
        session.socket, session.outbox = socket, outbox
        for frame in session.frames[data["seq"] or 0 :]:
            outbox.put_nowait(frame)
        session.send("RESUMED", {})
