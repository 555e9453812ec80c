"""`redraft doctor`."""

import asyncio

import typer

from adapters.terminal.show import show_diagnoses
from bot.commands.start import start
from bot.doctor import examine
from bot.environment import read_config
from core.diagnosis import Diagnosis
from core.errors import SetupError


def run() -> None:
    if any(diagnosis.state == "broken" for diagnosis in asyncio.run(_examine())):
        raise typer.Exit(1)


async def _examine() -> list[Diagnosis]:
    try:
        settings, config = start(), read_config()
    except SetupError as error:
        diagnoses = [Diagnosis(subject="Settings", state="broken", detail=str(error))]
        show_diagnoses(diagnoses)
        return diagnoses
    diagnoses = []
    async for found in examine(settings, config):
        show_diagnoses(found)
        diagnoses += found
    return diagnoses
