"""A made-up handbook, for trying Redraft before there are any documents."""

from dataclasses import dataclass
from pathlib import Path

from adapters.storage.library import Library
from core.assistant import Refused
from core.knowledge.access import SAMPLE_COLLECTION


@dataclass(frozen=True)
class SampleHandbook:
    library: Library

    async def is_loaded(self) -> bool:
        listed = await self.library.documents(SAMPLE_COLLECTION)
        return any(document.passages for document in listed)

    async def is_needed(self) -> bool:
        return not await self.library.collections()

    async def load(self) -> Refused | None:
        from adapters.sources.registry import open_source

        folder = open_source(str(Path(__file__).with_name("handbook")))
        report = await self.library.refresh(folder, SAMPLE_COLLECTION)
        if cause := report.error or next((item.cause for item in report.skipped), None):
            return Refused(kind="unavailable", message=f"The sample can't be read: {cause}")
        return None

    async def remove(self) -> None:
        await self.library.remove(SAMPLE_COLLECTION)
