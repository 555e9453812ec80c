"""A source of one uploaded file, which exists nowhere but in the index."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from adapters.formats.reading import read_file
from adapters.sources.fingerprints import Fingerprints
from core.knowledge.document import Document, Skipped, Unchanged


@dataclass(frozen=True)
class UploadSource:
    name: str
    data: bytes

    @property
    def address(self) -> str:
        return f"upload:{self.name}"

    def scan(self, known: Mapping[str, str]) -> Iterator[Document | Unchanged | Skipped]:
        stamp = hashlib.sha256(self.data).hexdigest()
        return Fingerprints(known).stamped(read_file(self.name, self.data), stamp)
