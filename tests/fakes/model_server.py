"""An OpenAI-compatible server on loopback that plays a script for each role.

    async with ModelServer(writer=[Error(429), "A draft."], reviewer=["APPROVED"]) as server:
        ...  # INFERENCE_BASE_URL is server.url

An item is a reply's text, one of the values below, or an async function from the request's body
to an item. The last item repeats.
"""

import asyncio
import json
import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from aiohttp import web

INLINE_REASONING = {
    "Qwen": "<think>\n{thought}\n</think>\n\n{answer}",
    "DeepSeek, opened in the prompt": "{thought}</think>{answer}",
    "gpt-oss": "<|channel|>analysis<|message|>{thought}<|end|>"
    "<|start|>assistant<|channel|>final<|message|>{answer}<|return|>",
    "gpt-oss, constrained": "<|start|>assistant<|channel|>analysis<|message|>{thought}<|end|>"
    "<|start|>assistant<|channel|>final <|constrain|>json<|message|>{answer}",
    "gpt-oss, without special tokens": "analysis{thought}assistantfinal{answer}",
    "gpt-oss on Bedrock": "<reasoning>{thought}</reasoning>{answer}",
    "Gemma": "<|channel>thought\n{thought}<channel|>{answer}",
    "Mistral": "[THINK]{thought}[/THINK]{answer}",
    "Kimi": "◁think▷{thought}◁/think▷{answer}",
    "Seed": "<seed:think>{thought}</seed:think>{answer}",
    "MiniMax M3": "<mm:think>{thought}</mm:think>{answer}",
    "LongCat": "<longcat_think>\n{thought}\n</longcat_think>\n{answer}",
    "Apertus": "<|inner_prefix|>{thought}<|inner_suffix|>{answer}",
    "Cohere": "<|START_THINKING|>{thought}<|END_THINKING|>"
    "<|START_RESPONSE|>{answer}<|END_RESPONSE|>",
    "Hunyuan": "<think>\n{thought}\n</think>\n<answer>\n{answer}\n</answer>",
    "Granite": "Here is my thought process:\n{thought}\nHere is my response:\n{answer}",
    "Apriel": "Here are my reasoning steps:\n{thought}\n"
    "[BEGIN FINAL RESPONSE]\n{answer}\n[END FINAL RESPONSE]\n<|end|>",
    "OpenThinker": "<|begin_of_thought|>{thought}<|end_of_thought|>\n"
    "<|begin_of_solution|>{answer}<|end_of_solution|>",
}
"""How each family's reply looks on a server without a reasoning parser."""


@dataclass(frozen=True)
class Say:
    """A reply in detail. A list as `content` is sent as parts."""

    content: str | list | None
    finish: str | None = "stop"
    extra: dict = field(default_factory=dict)
    """More of the message, such as `refusal` or `reasoning_content`."""
    model: str | None = None


@dataclass(frozen=True)
class Error:
    status: int
    message: str = "Something went wrong"
    type: str | None = None
    code: str | None = None
    param: str | None = None
    retry_after: float | str | None = None


@dataclass(frozen=True)
class Raw:
    """Exactly this response."""

    body: str
    status: int = 200
    content_type: str = "application/json"
    headers: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Drop:
    """Cuts the connection, in a stream after sending some text."""

    after: str = ""


@dataclass(frozen=True)
class Hold:
    """Sets `reached`, and plays `then` once `release` is set. Sets `abandoned` on a hang-up."""

    then: object = "Held."
    reached: asyncio.Event = field(default_factory=asyncio.Event)
    release: asyncio.Event = field(default_factory=asyncio.Event)
    abandoned: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass(frozen=True)
class Received:
    role: str
    body: dict
    headers: Mapping[str, str]
    query: Mapping[str, str]

    @property
    def text(self):
        """All the messages' text."""
        return "\n".join(_text(message["content"]) for message in self.body["messages"])


@dataclass(kw_only=True)
class ModelServer:
    writer: list = field(default_factory=lambda: ["A draft."])
    reviewer: list = field(default_factory=lambda: ['{"decision": "pass", "feedback": "Fine."}'])
    reviser: list = field(default_factory=lambda: ["A revised draft."])
    key: str | None = None
    models: list | None = None
    """The only models that exist, if given."""
    listing: object = None
    """What `GET /v1/models` answers. None is a 404."""
    rejects: tuple = ()
    """Fields of a request that get a 400."""
    usage: str = "last"
    """Or "cumulative", in every chunk, or "none"."""
    thinking: int = 0
    """Tokens that each reply spends unseen, out of its cap. As with Gemini, only the total shows
    them, and the reply is cut off."""
    refuses_a_spent_cap: bool = False
    """As OpenAI does, answer 400 if `thinking` leaves no room. Otherwise no cap is obeyed."""
    streams: bool = True
    first_token_seconds: float = 0
    tokens_per_second: float | None = None
    """A token is a word here."""
    requests: list = field(default_factory=list, init=False)
    url: str = field(default="", init=False)

    async def __aenter__(self):
        self._played = Counter()
        app = web.Application(client_max_size=64 * 2**20)
        app.router.add_post("/v1/chat/completions", self._complete)
        app.router.add_get("/v1/models", self._list)
        self._runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def _list(self, request):
        if self.key and request.headers.get("Authorization") != f"Bearer {self.key}":
            raise web.HTTPUnauthorized
        if self.listing is None:
            raise web.HTTPNotFound
        return web.json_response(self.listing)

    async def _complete(self, request):
        body = await request.json()
        role = request.headers.get("X-Redraft-Role", "writer")
        self.requests.append(Received(role, body, request.headers, request.query))
        match item := self._objection(request, body) or await self._next(role, body):
            case Error(status, message, kind, code, param, retry_after):
                error = {"message": message, "type": kind, "code": code, "param": param}
                headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
                return web.json_response({"error": error}, status=status, headers=headers)
            case Raw(text, status, content_type, headers):
                return web.Response(
                    text=text, status=status, content_type=content_type, headers=headers
                )
            case Drop(after):
                if after and body.get("stream"):
                    await self._stream(request, body, Say(after, finish=None))
                request.transport.close()
                return web.Response()
        say = Say(item) if isinstance(item, str) else item
        if self.thinking and (room := _cap(body) - self.thinking) < len(_pieces(say.content)):
            say = Say("".join(_pieces(say.content)[: max(room, 0)]), finish="length")
        await asyncio.sleep(self.first_token_seconds)
        if body.get("stream") and self.streams:
            return await self._stream(request, body, say)
        return await self._whole(body, say)

    def _objection(self, request, body):
        if self.key and request.headers.get("Authorization") != f"Bearer {self.key}":
            return Error(401, "Incorrect API key provided", code="invalid_api_key")
        if self.models is not None and body["model"] not in self.models:
            return Error(404, f"The model `{body['model']}` does not exist", code="model_not_found")
        if self.refuses_a_spent_cap and _cap(body) <= self.thinking:
            spent = "max_tokens or model output limit was reached"
            return Error(400, f"Could not finish the message because {spent}.")
        for name in self.rejects:
            if name in body:
                message = f"Unsupported parameter: '{name}'"
                return Error(400, message, code="unsupported_parameter", param=name)
        return None

    async def _next(self, role, body):
        script = getattr(self, role)
        item = script[min(self._played[role], len(script) - 1)]
        self._played[role] += 1
        while callable(item) or isinstance(item, Hold):
            item = await (item(body) if callable(item) else _held(item))
        return item

    async def _whole(self, body, say):
        tokens = len(_pieces(say.content))
        if self.tokens_per_second:
            await asyncio.sleep(tokens / self.tokens_per_second)
        message = {"role": "assistant", "content": say.content, **say.extra}
        choice = {"index": 0, "message": message, "finish_reason": say.finish}
        usage = {} if self.usage == "none" else self._usage(body, tokens)
        head = _head("chat.completion", body, say)
        return web.json_response({**head, "choices": [choice], **usage})

    async def _stream(self, request, body, say):
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)

        async def send(choices, usage):
            chunk = {**_head("chat.completion.chunk", body, say), "choices": choices, **usage}
            await response.write(f"data: {json.dumps(chunk)}\n\n".encode())

        async def send_delta(delta, tokens, finish=None):
            usage = self._usage(body, tokens) if self.usage == "cumulative" else {}
            await send([{"index": 0, "delta": delta, "finish_reason": finish}], usage)

        clock = asyncio.get_running_loop().time
        start, pieces = clock(), _pieces(say.content)
        await send_delta({"role": "assistant", **say.extra}, 0)
        for count, piece in enumerate(pieces, 1):
            await send_delta({"content": piece}, count)
            if self.tokens_per_second:
                await asyncio.sleep(start + count / self.tokens_per_second - clock())
        if say.finish:
            await send_delta({}, len(pieces), say.finish)
            if self.usage == "last" and body.get("stream_options", {}).get("include_usage"):
                await send([], self._usage(body, len(pieces)))
            await response.write(b"data: [DONE]\n\n")
        return response

    def _usage(self, body, written):
        read = sum(len(_text(message["content"]).split()) for message in body["messages"])
        total = read + written + min(self.thinking, _cap(body))
        return {
            "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": total}
        }


async def _held(hold):
    hold.reached.set()
    try:
        await hold.release.wait()
    except asyncio.CancelledError:
        hold.abandoned.set()
        raise
    return hold.then


def _head(kind, body, say):
    return {"id": "chatcmpl-1", "object": kind, "created": 0, "model": say.model or body["model"]}


def _pieces(content):
    if isinstance(content, list):
        return [[part] for part in content]
    return re.findall(r"\s*\S+|\s+", content or "")


def _text(content):
    return content if isinstance(content, str) else " ".join(p.get("text", "") for p in content)


def _cap(body):
    return body.get("max_tokens") or body.get("max_completion_tokens") or math.inf
