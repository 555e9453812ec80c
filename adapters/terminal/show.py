"""Each command's output: for a person on a terminal, or for a program."""

import json
import sys
from collections.abc import AsyncIterator, Callable, Iterable

from rich.live import Live

from adapters.terminal import views
from adapters.terminal.text import console_on, printable, tolerant
from core.diagnosis import Diagnosis
from core.finding import Verdict
from core.knowledge.search import Found
from core.run import Run


async def show_run(snapshots: AsyncIterator[Run], *, as_json: bool) -> Run:
    """Follow a run to its last snapshot. A pipe gets only the answer, and warnings go to stderr."""
    if as_json:
        run = await _last(snapshots)
        _print_json(run.model_dump())
    elif sys.stdout.isatty():
        run = await _show_live(snapshots)
    else:
        run = await _last(snapshots)
        if run.answer:
            print(printable(run.answer), file=tolerant(sys.stdout), flush=True)
        for warning in views.warnings(run):
            print(printable(warning), file=tolerant(sys.stderr))
    return run


def show_verdict(verdict: Verdict, *, as_json: bool) -> None:
    if as_json:
        _print_json(verdict.model_dump())
    else:
        console_on(sys.stdout).print(views.verdict_view(verdict))


def show_found(found: Found, *, as_json: bool) -> None:
    """The JSON has the shape of `POST /api/search`'s reply."""
    if as_json:
        results = [s.model_dump(exclude={"number", "kind", "version"}) for s in found.sources]
        _print_json({"results": results})
    else:
        console_on(sys.stdout).print(views.found_view(found))


def show_diagnoses(diagnoses: Iterable[Diagnosis]) -> None:
    console = console_on(sys.stdout)
    for diagnosis in diagnoses:
        console.print(views.diagnosis_view(diagnosis))


async def _show_live(snapshots: AsyncIterator[Run]) -> Run:
    console = console_on(sys.stdout)
    progress = views.Progress()
    with Live(progress, console=console, transient=True, refresh_per_second=10):
        run = await _last(snapshots, each=progress.update)
    console.print(views.run_view(run))
    return run


async def _last(
    snapshots: AsyncIterator[Run], *, each: Callable[[Run], None] = lambda _run: None
) -> Run:
    run = await anext(snapshots)
    each(run)
    async for run in snapshots:
        each(run)
    return run


def _print_json(data: object) -> None:
    """As ASCII, which holds no escape and is the same JSON in every encoding."""
    print(json.dumps(data, indent=2))
