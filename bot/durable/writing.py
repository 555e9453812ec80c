"""A write to a chat platform that outlasts its outages."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

from bot.durable.retry import despite_platform
from core.assistant import Surface
from core.desk.limits import DAY
from core.errors import DeliveryError

T = TypeVar("T")
log = logging.getLogger(__name__)

_KEEP_TRYING = DAY


async def write_to(
    platform: str,
    surfaces: Mapping[str, Surface],
    write: Callable[[Surface, bool], Awaitable[T]],
    *,
    uncertain: bool,
    since: float,
) -> T | DeliveryError:
    try:
        if not (surface := surfaces.get(platform)):
            raise DeliveryError(f"This worker has no token for {platform}.", permanent=True)
        return await despite_platform(
            lambda unsure: write(surface, unsure), uncertain=uncertain, until=since + _KEEP_TRYING
        )
    except DeliveryError as error:
        log.error("A message could not be delivered: %s", error)
        return error
