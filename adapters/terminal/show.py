"""Each command's output: for a person on a terminal, or for a program."""

import json
import sys
from collections.abc import AsyncIterator, Iterable
from contextlib import nullcontext

from rich.live import Live

from adapters.terminal import views
from adapters.terminal.text import console_on, say
from core.diagnosis import Diagnosis
from core.finding import Verdict
from core.knowledge.search import Found
from core.run import Run


async def show_run(snapshots: AsyncIterator[Run], *, as_json: bool) -> Run:
    """Follow a run to its last snapshot. A pipe gets only the answer, and warnings go to stderr."""
    is_live = sys.stdout.isatty() and not as_json
    console, progress = console_on(sys.stdout), views.Progress()
    live = Live(progress, console=console, transient=True, refresh_per_second=10)
    with live if is_live else nullcontext():
        async for run in snapshots:
            progress.run = run
    if as_json:
        _print_json(run.model_dump())
    elif is_live:
        console.print(views.run_view(run))
    else:
        if run.answer:
            say(run.answer)
        for warning in views.warnings(run):
            say(warning, sys.stderr)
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


def _print_json(data: object) -> None:
    """As ASCII, which holds no escape and is the same JSON in every encoding."""
    print(json.dumps(data, indent=2))
