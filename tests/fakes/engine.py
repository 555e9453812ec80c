"""An engine that runs the real workflow at once, and records nothing."""

import asyncio
import json


class InlineEngine:
    def __init__(self):
        self.run_part = None
        self.tasks = {}

    async def start(self, part, run_id, *, priority=1):
        earlier = self.tasks.get((part, run_id))
        # An outbox entry can be added again. With the real engine, a sweep then starts it anew.
        if not earlier or (part in ("amend", "call") and earlier.done()):
            self.tasks[part, run_id] = asyncio.create_task(self.run_part(part, run_id))

    async def step(self, name, work):
        return json.loads(json.dumps(await work()))

    async def stop(self):
        for task in self.tasks.values():
            task.cancel()
        await asyncio.gather(*self.tasks.values(), return_exceptions=True)
