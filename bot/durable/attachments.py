"""Turn a question's files into sources and images, and name each one that wasn't read."""

import asyncio
import base64
import threading
from collections.abc import Iterable
from concurrent.futures import Executor

from adapters.formats.limits import MEGABYTE
from adapters.formats.reading import read_file
from bot.services import Services
from core.assistant import Surface
from core.desk.conversation import MOST_FILES, beyond_the_limit
from core.errors import DeliveryError
from core.knowledge.document import Document, Skipped
from core.knowledge.source import Source
from core.model import Image
from core.question import File, Question

_SECONDS = 90.0
_MAX_DOCUMENT_BYTES = 20 * MEGABYTE
_MAX_IMAGE_BYTES = 5 * MEGABYTE
_MOST_PASSAGES = 400
_MOST_NOTES = 10
_MOST_WARNINGS = 3
_IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")


async def read_attachments(question: Question, surface: Surface, services: Services) -> Question:
    sources: list[Source] = []
    images: list[Image] = []
    notes = list(question.notes)
    too_many = beyond_the_limit(question)
    for file in question.files:
        if file.unreadable or file in too_many:
            notes.append(
                _unread(file.name, file.unreadable or f"I read {MOST_FILES} files at most")
            )
            continue
        async with services.files_in_memory:
            try:
                data = await _download(question, surface, file)
            except DeliveryError as error:
                notes.append(_unread(file.name, str(error)))
                continue
            if file.media_type in _IMAGE_TYPES:
                encoded = base64.b64encode(data).decode()
                images.append(Image(name=file.name, media_type=file.media_type, base64=encoded))
            else:
                passages, problems = await _read(file.name, data, services.reading)
                sources += passages
                notes += problems
            del data
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [
            f"{len(notes) - _MOST_NOTES} more files were not read, or not in full."
        ]
    return question.but(attachments=tuple(sources), images=tuple(images), notes=tuple(notes))


async def _download(question: Question, surface: Surface, file: File) -> bytes:
    limit = _MAX_IMAGE_BYTES if file.media_type in _IMAGE_TYPES else _MAX_DOCUMENT_BYTES
    if file.size > limit:
        raise DeliveryError(f"it is larger than {limit // MEGABYTE} MB")
    return await surface.download(question.origin, file, max_bytes=limit)


async def _read(name: str, data: bytes, executor: Executor) -> tuple[list[Source], list[str]]:
    stop = threading.Event()
    documents = read_file(name, data, most_passages=_MOST_PASSAGES + 1, seconds=_SECONDS, stop=stop)
    try:
        return await asyncio.get_running_loop().run_in_executor(executor, _sources, name, documents)
    finally:
        stop.set()  # Cancelling this task ends the reader too.


def _sources(name: str, documents: Iterable[Document | Skipped]) -> tuple[list[Source], list[str]]:
    sources: list[Source] = []
    notes: list[str] = []
    for document in documents:
        if isinstance(document, Skipped):
            notes.append(_unread(document.path, document.cause))
            continue
        if document.warnings:
            notes.append(f"{document.path}: {'; '.join(document.warnings[:_MOST_WARNINGS])}.")
        sources += (
            Source(
                kind="attachment",
                document=document.path,
                title=document.path,
                location=" › ".join(filter(None, [*passage.headings, passage.place])),
                text=passage.text,
            )
            for passage in document.passages
        )
        if len(sources) > _MOST_PASSAGES:
            notes.append(f"Only the first {_MOST_PASSAGES} passages of {name} were read.")
            break
    return sources[:_MOST_PASSAGES], notes


def _unread(name: str, cause: str) -> str:
    return f"{name} was not read: {cause.rstrip('.')}."
