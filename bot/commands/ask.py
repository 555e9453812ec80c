"""`redraft ask`: one run, without the engine, so that a running `serve` isn't disturbed."""

import asyncio
from pathlib import Path

import typer

from adapters.models.embedded import EmbeddedModel
from adapters.terminal.show import show_run
from bot.commands.start import read_text, start, within
from bot.config_file import ConfigFile
from bot.direct import admitted, answer, keep
from bot.environment import read_config
from bot.settings import Settings
from bot.wiring import open_services
from core.question import Question
from core.run import Run


def run(
    text: str, mode: str | None, collection: str | None, *, documents_only: bool, as_json: bool
) -> None:
    settings, config = start(), read_config()
    text = read_text(Path(text)) if text == "-" else text
    question = admitted(Question(text=text, mode=mode, documents_only=documents_only), config.modes)
    if asyncio.run(_ask(settings, config, question, collection, as_json)).outcome == "failed":
        raise typer.Exit(1)


async def _ask(
    settings: Settings,
    config: ConfigFile,
    question: Question,
    collection: str | None,
    as_json: bool,
) -> Run:
    async with open_services(settings, config) as services:
        question = question.but(collections=await within(services.knowledge.library, collection))
        if isinstance(services.model, EmbeddedModel) and not question.documents_only:
            await services.model.prepare()  # first, or its progress bar would tear the live view
        run = await show_run(answer(question, services, words=not as_json), as_json=as_json)
        await keep(question, run, services)
        return run
