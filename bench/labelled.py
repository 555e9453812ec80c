"""Answers that people have labelled, each put through the loop as if the writer had drafted it."""

import json
from collections.abc import Sequence
from pathlib import Path

from core import (
    Case,
    Draft,
    Failure,
    Finding,
    Found,
    Mode,
    Query,
    Question,
    Reply,
    Request,
    Run,
    Source,
    run_checks,
    run_loop,
)
from core.model import ChatModel
from core.modes.mode import DEFAULT_MODE, shipped_modes

SETS = ("ragtruth", "mtrag", "summedits")
MODE = Mode(name=DEFAULT_MODE, **shipped_modes()[DEFAULT_MODE])


def labelled(data: Path, name: str) -> list[dict]:
    lines = (data / "review" / f"{name}.jsonl").read_text("utf-8").strip().split("\n")
    return [json.loads(line) | {"set": name} for line in lines]


class Replay:
    """Steps that find the answer's own sources, and keep what the reviewer replied."""

    def __init__(self, answer: dict, model: ChatModel) -> None:
        self._answer, self._model = answer, model
        self.reviews: list[Reply] = []

    async def run(self, *, revisions: int) -> Run:
        question = Question(text=self._answer["question"], documents_only=True)
        case = Case(question=question, mode=MODE, model=self._model.info)
        start = Run(id="", topic=question.text, mode=MODE.name, max_revisions=revisions)
        return [run async for run in run_loop(case, start, self)][-1]

    async def search(self, query: Query) -> Found:
        return Found(sources=tuple(Source(text=t) for t in self._answer["sources"]), covered=True)

    async def complete(self, request: Request) -> Reply | Failure:
        if request.role == "writer":
            return Reply(text=self._answer["answer"])
        reply = await self._model.complete(request)
        if request.role == "reviewer" and isinstance(reply, Reply):
            self.reviews.append(reply)
        return reply

    async def complete_each(self, requests: Sequence[Request]) -> list[Reply | Failure]:
        return [await self.complete(request) for request in requests]

    async def check(self, draft: Draft, names: Sequence[str]) -> Sequence[Finding]:
        return run_checks(draft, names)
