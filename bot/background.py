"""The model for work that nobody is waiting for: it yields to questions, and spares the budget."""

import asyncio
import logging
import secrets
import time

from adapters.storage.runs import RunStore
from bot.metrics import Metrics
from core.desk.limits import Limits
from core.model import Failure, Reply, Request
from core.steps import Completing

log = logging.getLogger(__name__)

_SHARE_OF_THE_BUDGET = 0.9
"""The last tenth of a day's tokens is left to people's questions."""
_BUSY_SECONDS = 1.0
_PAUSE_SECONDS = 60.0
_SPENT = Failure(kind="unavailable", reason="Today's token budget is nearly used up.")


class BackgroundModel:
    def __init__(
        self, model: Completing, runs: RunStore, limits: Limits, metrics: Metrics, *, slots: int
    ) -> None:
        self._model = model
        self._runs = runs
        self._limits = limits
        self._metrics = metrics
        self._slots = slots
        self._failed: tuple[Failure, float] | None = None

    @property
    def outage(self) -> Failure | None:
        return self._failed[0] if self._failed and time.monotonic() < self._failed[1] else None

    async def complete(self, request: Request, on_text: object = None) -> Reply | Failure:
        """Waits while questions fill every slot. After an outage, it fails at once for a minute."""
        if outage := self.outage:
            return outage
        while True:
            load = await self._runs.operator_load(self._limits, time.time())
            if load.unfinished < self._slots:
                break
            await asyncio.sleep(_BUSY_SECONDS)
        budget = self._limits.daily_tokens
        if budget and load.tokens_today >= _SHARE_OF_THE_BUDGET * budget:
            self._failed = _SPENT, time.monotonic() + _PAUSE_SECONDS
            return _SPENT
        reply = await self._model.complete(request)
        if isinstance(reply, Reply):
            self._metrics.used(request.role, reply.usage)
            await self._runs.charge_background(secrets.token_hex(12), reply.usage.tokens)
        elif reply.kind in ("unavailable", "setup"):
            log.warning("The desk's background work waits for the model (%s).", reply.kind)
            self._failed = reply, time.monotonic() + _PAUSE_SECONDS
        return reply
