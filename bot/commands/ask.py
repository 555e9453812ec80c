"""`redraft ask`: one run, without the engine, so that a running `serve` isn't disturbed."""

import asyncio
from pathlib import Path

import typer

from adapters.models.embedded import EmbeddedModel
from adapters.terminal.show import show_run
from bot.commands.start import collections_to_search, read_text, start
from bot.direct import admitted, answer, keep
from bot.environment import read_config
from bot.wiring import open_services
from core.question import Question
from core.run import Run


def run(
    text: str, mode: str | None, collection: str | None, *, documents_only: bool, as_json: bool
) -> None:
    settings, config = start(), read_config()
    text = read_text(Path(text)) if text == "-" else text
    question = admitted(Question(text=text, mode=mode, documents_only=documents_only), config.modes)

    async def ask() -> Run:
        async with open_services(settings, config) as services:
            collections = await collections_to_search(services.knowledge.library, collection)
            asked = question.but(collections=collections)
            if isinstance(services.model, EmbeddedModel) and not asked.documents_only:
                await services.model.prepare()  # now, or its progress bar would tear the live view
            run = await show_run(answer(asked, services, words=not as_json), as_json=as_json)
            await keep(asked, run, services)
            return run

    if asyncio.run(ask()).outcome == "failed":
        raise typer.Exit(1)
