"""Run a team's examples, and keep each result as it comes so that a later call can resume."""

import asyncio
import hashlib
import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from bot.direct import admitted, answer
from bot.services import Services
from core.errors import InputError
from core.evaluation.results import Result, result_of
from core.evaluation.scoring import Example
from core.question import Question

_AT_ONCE = 4


class ResultFile:
    def __init__(self, path: Path, *, fresh: bool) -> None:
        self._path = path
        if path.exists() and not path.is_file():  # a device or a pipe would be replaced by a file
            raise InputError(f"{path} is not a regular file. Choose another --output.")
        with path.open("a+b") as file:  # so that it fails before any model is asked
            file.seek(0)
            lines = file.read().splitlines()
        self.known: dict[str, Result] = {}
        for line in lines:
            with suppress(ValueError):  # the last line may have been cut off
                result = Result.model_validate_json(line)
                self.known[result.key] = result
        if lines and not self.known and not lines[0].startswith(b'{"key"'):
            raise InputError(f"{path} holds something other than results. Choose another --output.")
        if fresh:
            self.known = {}

    def add(self, result: Result) -> None:
        with self._path.open("a", encoding="utf-8") as file:
            file.write(result.model_dump_json() + "\n")

    def rewrite(self, results: Sequence[Result]) -> None:
        """A file that holds just these already is left as it is."""
        text = "".join(result.model_dump_json() + "\n" for result in results)
        if text == self._path.read_text(encoding="utf-8", errors="replace"):
            return
        partial = self._path.with_name(f"{self._path.name}.{os.getpid()}")
        partial.write_text(text, encoding="utf-8")
        partial.replace(self._path)


async def evaluate(
    examples: Sequence[Example],
    services: Services,
    file: ResultFile,
    *,
    documents_only: bool,
    on_progress: Callable[[int, int], None],
) -> tuple[list[Result], int]:
    """The results in the examples' order, and how many of them were known already."""
    questions = [_question(example, services, documents_only) for example in examples]
    set_up = await _set_up(services, documents_only)
    keys = [_digest(set_up, example.model_dump_json()) for example in examples]
    results = {
        key: known
        for key in keys
        if (known := file.known.get(key)) and known.outcome not in ("failed", "unreviewed")
    }
    resumed = len(results)
    # Rewrite only once the examples are known to be usable. It drops a line that was cut off.
    file.rewrite(list(file.known.values()))
    slots = asyncio.Semaphore(min(_AT_ONCE, services.settings.concurrent_runs))

    async def run(key: str, example: Example, question: Question) -> None:
        async with slots:
            results[key] = await _run(key, example, question, services)
        file.add(results[key])
        on_progress(len(results), len(set(keys)))

    cases = zip(keys, examples, questions, strict=True)
    await asyncio.gather(*(run(*case) for case in cases if case[0] not in results))
    file.rewrite(ordered := [results[key] for key in keys])
    return ordered, resumed


def _question(example: Example, services: Services, documents_only: bool) -> Question:
    question = Question(
        text=example.question,
        mode=example.mode,
        collections=(example.collection,) if example.collection else None,
        documents_only=documents_only,
    )
    try:
        return admitted(question, services.modes)
    except InputError as error:
        raise InputError(f"{example.name}: {error}") from None


async def _run(key: str, example: Example, question: Question, services: Services) -> Result:
    began = time.monotonic()
    snapshots = answer(question, services, words=False)
    timed = [(run, time.monotonic() - began) async for run in snapshots]
    first = next(snapshot for snapshot in timed if snapshot[0].events)
    return result_of(key, example, first, timed[-1])


async def _set_up(services: Services, documents_only: bool) -> str:
    """A hash of all that an answer depends on, so that a result is reused only while it holds."""
    settings = services.settings
    documents = sorted(
        (d.collection, d.path, d.indexed_at) for d in await services.knowledge.library.documents()
    )
    return _digest(
        services.model.info.model_dump_json(),
        *(mode.model_dump_json() for mode in services.modes.values()),
        repr((settings.max_revisions, settings.model_temperature, settings.semantic_models)),
        repr((documents_only, documents)),
        *filter(None, (services.about, settings.reference_url)),
    )


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:24]
