"""An EndpointModel joined to a scripted server."""

from contextlib import asynccontextmanager

from adapters.models.config import EndpointConfig
from adapters.models.endpoint import EndpointModel
from core.model import Message, Request
from tests.fakes.model_server import ModelServer

KEY = "key-0123456789"


def request(text="Why is the sky blue?", *, role="writer", images=(), max_tokens=100, **more):
    messages = (
        Message(speaker="system", text="Be brief."),
        Message(speaker="user", text=text, images=images),
    )
    return Request(role=role, messages=messages, max_tokens=max_tokens, **more)


def model_at(url, **changes):
    usual = {
        "api_key": KEY,
        "models": {"writer": "big", "reviewer": "small", "reviser": "big"},
        "model_settings": {"writer": "DEFAULT_MODEL", "reviewer": "REVIEWER_MODEL"},
        "context_window": 16384,
        "backoff": 0,
    }
    return EndpointModel(EndpointConfig(base_url=url, **usual | changes))


@asynccontextmanager
async def serving(*script, config=None, **options):
    async with ModelServer(writer=list(script or ["Blue."]), **options) as server:
        model = model_at(server.url, **config or {})
        try:
            yield model, server
        finally:
            await model.close()
