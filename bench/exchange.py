"""A model that is asked through files, for measuring where no endpoint can be reached.

Each request without a reply goes to `requests.jsonl`, as `{id, role, messages}`. Put the replies
into any `replies*.jsonl` beside it, as `{id, text}`, and run the benchmark again. With
`--endpoint`, a benchmark calls the model that the settings name instead.
"""

import argparse
import hashlib
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from bench.remembering import RememberingModel
from bot.environment import read_settings
from bot.wiring import chat_model
from core.model import ChatModel, Message, ModelInfo, Reply, Request, Usage
from core.replies import json_objects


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
            text, asked = self._replies[key], "".join(m.text for m in request.messages)
            # There is no tokenizer, so this is the usual estimate.
            usage = Usage(input_tokens=len(asked) // 4, output_tokens=len(text) // 4, calls=1)
            return Reply(text=text, usage=usage)
        self.pending[key] = {"id": key, "role": request.role, "messages": messages}
        raise UnansweredError

    async def close(self) -> None:
        lines = (json.dumps(request) + "\n" for _, request in sorted(self.pending.items()))
        self.file.write_text("".join(lines), "utf-8")
        if self.pending:
            print(f"{len(self.pending)} requests are waiting in {self.file}.")


def arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--endpoint", action="store_true")
    return parser


@asynccontextmanager
async def model_for(
    work: Path, *, endpoint: bool, window: int = 16_384
) -> AsyncIterator[ChatModel]:
    work.mkdir(parents=True, exist_ok=True)
    if endpoint:
        model = RememberingModel(chat_model(read_settings()), work / "remembered.jsonl")
    else:
        model = FileModel(work, context_window=window)
    try:
        yield model
    finally:
        await model.close()


async def judged(model: ChatModel, task: str) -> dict:
    """The JSON with which the model labels a result. It sees nothing of how that came about."""
    message = Message(speaker="user", text=task)
    reply = await model.complete(Request(role="writer", messages=(message,), max_tokens=400))
    return next(json_objects(reply.text), {}) if isinstance(reply, Reply) else {}
