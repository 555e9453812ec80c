"""`redraft check`."""

import asyncio
from pathlib import Path

import typer

from adapters.formats.reading import read_file
from adapters.terminal.show import show_verdict
from bot.checking import check_for
from bot.commands.start import collections_to_search, read_bytes, read_text, start
from bot.environment import read_config
from bot.wiring import open_services
from core.assistant import CheckRequest, Refused
from core.errors import InputError, SetupError
from core.finding import Verdict
from core.knowledge.document import Skipped

_NOT_PLAIN = (".docx", ".pdf", ".pptx", ".xlsx", ".xlsm", ".html", ".htm", ".xhtml", ".zip")


def run(
    file: Path,
    question: str,
    source_files: list[Path] | None,
    collection: str | None,
    *,
    use_model: bool,
    as_json: bool,
) -> None:
    settings, config = start(), read_config()
    request = CheckRequest(
        answer=_text(file),
        question=question,
        sources=tuple(map(_text, source_files)) if source_files else None,
        use_model=use_model,
    )

    async def check() -> Verdict | Refused:
        async with open_services(settings, config) as services:
            collections = await collections_to_search(services.knowledge.library, collection)
            return await check_for(request.but(collections=collections), services)

    if isinstance(verdict := asyncio.run(check()), Refused):
        raise InputError(verdict.message)
    show_verdict(verdict, as_json=as_json)
    if verdict.decision == "revise":
        raise typer.Exit(1)
    if verdict.unreviewed:
        raise SetupError(f"Only code has checked it. {verdict.feedback}")


def _text(file: Path) -> str:
    if file.suffix.lower() not in _NOT_PLAIN:
        return read_text(file)
    passages: list[str] = []
    for document in read_file(file.name, read_bytes(file)):
        if isinstance(document, Skipped):
            raise InputError(f"{document.path} can't be read: {document.cause}.")
        passages += (passage.text for passage in document.passages)
    return "\n\n".join(passages)
