"""A chat model whose replies are kept in a file, so that a long benchmark can resume."""

import hashlib
import json
from pathlib import Path

from core.model import Reply


class RememberingModel:
    def __init__(self, model, file: Path):
        self._model, self._file, self.info = model, file, model.info

    async def complete(self, request, on_text=None):
        key = hashlib.sha256(request.model_dump_json().encode()).hexdigest()
        lines = self._file.read_text().split("\n")[:-1] if self._file.exists() else []
        if not (known := [reply for other, reply in map(json.loads, lines) if other == key]):
            if not isinstance(reply := await self._model.complete(request), Reply):
                return reply
            with self._file.open("a") as file:
                file.write(json.dumps([key, reply.model_dump()]) + "\n")
            return reply
        return Reply(**known[0])

    async def close(self):
        await self._model.close()
