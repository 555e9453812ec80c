"""A folder, or a single file, as a shelf."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from adapters.documents.fingerprints import Known
from adapters.documents.formats import VERSION
from adapters.documents.reading import read_file
from core.errors import ScanError
from core.knowledge.document import Document, Skipped, Unchanged


class FolderShelf:
    def __init__(self, path: Path, *, base_url: str | None = None) -> None:
        self._root = Path(os.path.abspath(path.expanduser()))  # noqa: PTH100
        self._base_url = base_url

    @property
    def address(self) -> str:
        return str(self._root)

    def scan(self, known: Mapping[str, str]) -> Iterator[Document | Unchanged | Skipped]:
        held = Known(known)
        if not self._root.exists():
            raise ScanError(f"{self._root} does not exist.")
        root = self._root if self._root.is_dir() else self._root.parent
        for file in sorted(self._root.rglob("*")) if self._root.is_dir() else [self._root]:
            if file.is_file():
                name, status = file.relative_to(root).as_posix(), file.stat()
                stamp = f"{VERSION}:{status.st_size}:{status.st_mtime_ns}:{self._base_url}"
                if held.stamp(name) == stamp:
                    yield from held.unchanged(name)
                else:
                    yield from held.stamped(read_file(name, file.read_bytes()), stamp)
