"""A model that is asked through files, for measuring where no endpoint can be reached.

Each request without a reply goes to `requests.jsonl`, as `{id, role, messages}`. Put the replies
into any `replies*.jsonl` beside it, as `{id, text}`, and run the benchmark again.
"""

import hashlib
import json
from pathlib import Path

from core.model import ModelInfo, Reply, Request


class UnansweredError(Exception):
    """The case must wait for a reply."""


class FileModel:
    def __init__(self, folder: Path, *, context_window: int) -> None:
        self.info = ModelInfo(provider="files", models={}, context_window=context_window)
        self.file = folder / "requests.jsonl"
        self.pending: dict[str, dict] = {}
        self._replies = {
            reply["id"]: reply["text"]
            for file in sorted(folder.glob("replies*.jsonl"))
            for reply in map(json.loads, file.read_text("utf-8").strip().split("\n"))
        }

    async def complete(self, request: Request, on_text: object = None) -> Reply:
        messages = [{"role": m.speaker, "content": m.text} for m in request.messages]
        key = hashlib.sha256(json.dumps(messages).encode()).hexdigest()[:12]
        if key in self._replies:
            return Reply(text=self._replies[key])
        self.pending[key] = {"id": key, "role": request.role, "messages": messages}
        raise UnansweredError

    async def close(self) -> None:
        lines = (json.dumps(request) + "\n" for _, request in sorted(self.pending.items()))
        self.file.write_text("".join(lines), "utf-8")
