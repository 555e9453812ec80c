"""Tries each configured chat model for real, for `redraft doctor`."""

import asyncio
from dataclasses import replace
from typing import get_args

from adapters.models.config import IN_EARNEST, EndpointConfig
from adapters.models.endpoint import EndpointModel
from core.diagnosis import Diagnosis
from core.model import ChatModel, Failure, Message, Reply, Request, Role

_GREETING = (Message(speaker="user", text="Reply with the one word: ready"),)


async def diagnose(model: ChatModel) -> list[Diagnosis]:
    if not isinstance(model, EndpointModel):
        return [await _try(model, "writer", subject="Embedded model")]
    roles = {name: role for role, name in reversed(model.info.models.items())}
    settings = {name: model.setting_for(roles[name]) for name in model.info.models.values()}
    if fallback := model.config.fallback_model:
        settings.setdefault(fallback, "FALLBACK_MODEL")
    trials = (
        _try_alone(model.config, name, setting, roles.get(name, "writer"))
        for name, setting in settings.items()
    )
    dates, tried = await model.connection.shutdown_dates(), await asyncio.gather(*trials)
    retiring = (
        Diagnosis(
            subject=f"Model {name} ({setting})",
            state="warning",
            detail=f"Its provider shuts it down on {dates[name]}. From then on, every call fails.",
            remedy=f"Set {setting} to a newer model.",
        )
        for name, setting in settings.items()
        if name in dates
    )
    return [*tried, *retiring]


async def _try_alone(config: EndpointConfig, name: str, setting: str, role: Role) -> Diagnosis:
    """Tries one model without the fallback, which would hide that it is down."""
    config = replace(config, router_name=None, models=dict.fromkeys(get_args(Role), name))
    config = replace(config, model_settings={role: setting}, fallback_model=None)
    alone = EndpointModel(replace(config, attempts=min(config.attempts, 2)))
    try:
        return await _try(alone, role, subject=f"Model {name} ({setting})")
    finally:
        await alone.close()


async def _try(model: ChatModel, role: Role, *, subject: str) -> Diagnosis:
    info = model.info
    match await model.complete(Request(role=role, messages=_GREETING, max_tokens=32)):
        case Failure() as failure:
            remedy = _remedy(failure, model.info.endpoint)
            return Diagnosis(subject=subject, state="broken", detail=failure.reason, remedy=remedy)
        case Reply() if info.trial:
            detail = f"{info.models[role]} answers, but it is only for trying Redraft out."
            return Diagnosis(subject=subject, state="warning", detail=detail, remedy=IN_EARNEST)
        case Reply(model=answered):
            where = f" at {info.endpoint}" if info.endpoint else ""
            detail = f"{answered or info.models[role]} answers{where}."
            return Diagnosis(subject=subject, state="ok", detail=detail)


def _remedy(failure: Failure, endpoint: str | None) -> str:
    if endpoint is None:
        return "" if IN_EARNEST in failure.reason else IN_EARNEST
    if failure.kind == "unavailable":
        return f"Check that a server runs at {endpoint} (INFERENCE_BASE_URL), or try again later."
    return f"Fix that in .env or the environment, going by your account at {endpoint}."
