"""`redraft eval`."""

import asyncio
import sys
from pathlib import Path

import typer

from adapters.formats.content import UnreadableError
from adapters.formats.examples import read_examples
from adapters.terminal.evaluation import show_summary
from adapters.terminal.progress import progress_bar
from bot.commands.start import collections_to_search, read_bytes, start
from bot.environment import read_config
from bot.evaluation import ResultFile, evaluate
from bot.wiring import open_services
from core.errors import InputError
from core.evaluation.results import Result, summarise


def run(
    file: Path,
    output: Path | None,
    fail_below: float | None,
    *,
    documents_only: bool,
    fresh: bool,
    as_json: bool,
) -> None:
    settings, config = start(), read_config()
    try:
        examples = read_examples(read_bytes(file))
    except UnreadableError as error:
        raise InputError(f"{file} can't be used: {error}.") from None
    if fail_below is not None and not any(example.facts for example in examples):
        raise InputError(f'--fail-below needs expected facts, and {file} has no column "facts".')
    output = output or file.with_name(f"{file.name}.results.jsonl")

    async def run_all() -> tuple[list[Result], int]:
        async with open_services(settings, config) as services:
            for collection in {example.collection for example in examples}:
                await collections_to_search(services.knowledge.library, collection)
            kept = ResultFile(output, fresh=fresh)
            with progress_bar("Evaluating") as advance:
                return await evaluate(
                    examples, services, kept, documents_only=documents_only, on_progress=advance
                )

    try:
        results, resumed = asyncio.run(run_all())
    except OSError as error:
        raise InputError(f"{output} can't be written: {error.strerror}.") from None
    show_summary(summary := summarise(results), as_json=as_json)
    reused = f" {resumed:,} were there already; --fresh runs them again." if resumed else ""
    print(f"Each result is in {output}.{reused}", file=sys.stderr)
    if failure := next((result for result in results if result.outcome == "failed"), None):
        print(f"{summary.failed:,} failed, and count as wrong. {failure.reason}", file=sys.stderr)
    right = summary.right_final.value if summary.right_final else 0
    if summary.failed == summary.examples or (fail_below is not None and right < fail_below):
        raise typer.Exit(1)
