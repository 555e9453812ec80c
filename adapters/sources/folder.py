"""A folder, or a single file, as a source."""

import os
import re
import stat
import time
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import quote

from adapters.formats import VERSION
from adapters.formats.names import is_hidden, is_secret
from adapters.formats.reading import read_file, refusal
from adapters.sources.fingerprints import Fingerprints
from core.errors import ScanError
from core.knowledge.document import Document, Skipped, Unchanged

_CLOCK_TICK = 0.02
_PAGE_SUFFIX = re.compile(r"(?:(?<![^/])(?:index|readme))?\.(?:md|markdown|mdx|rst)$", re.I)


class FolderSource:
    def __init__(self, path: Path, *, base_url: str | None = None) -> None:
        # Not resolved: a link such as "current" stays the same source when it is pointed elsewhere.
        self._root = Path(os.path.abspath(path.expanduser()))  # noqa: PTH100
        self.address = _printable(str(self._root))
        self._base_url = base_url
        self._settings = f"{VERSION}:{zlib.crc32((base_url or '').encode()):x}"

    def scan(self, known: Mapping[str, str]) -> Iterator[Document | Unchanged | Skipped]:
        held = Fingerprints(known)
        try:
            is_folder = stat.S_ISDIR(self._root.stat().st_mode)
        except OSError as error:
            raise ScanError(f"Can't read {self.address}: {_cause(error)}.") from None
        if not is_folder:
            yield from self._file(_printable(self._root.name), str(self._root), held)
            return
        walk = _FolderWalk(self._root.resolve())
        empty = True
        for item in walk.files():
            empty = False
            yield from held.kept(item) if isinstance(item, Skipped) else self._file(*item, held)
        if walk.faults:
            raise ScanError(f"Can't read all of {self.address}: {walk.faults[0]}.")
        if empty and known:
            raise ScanError(f"{self.address} is empty, as if its volume were not mounted.")

    def _file(
        self, name: str, path: str, held: Fingerprints
    ) -> Iterator[Document | Unchanged | Skipped]:
        try:
            status = os.stat(path)  # noqa: PTH116 - a Path for each file would double a refresh.
            stamp = f"{self._settings}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
            if held.stamp(name) == stamp:
                yield from held.unchanged(name)
                return
            is_file = stat.S_ISREG(status.st_mode)
            cause = refusal(name, status.st_size) if is_file else "not a regular file"
            if abs(time.time() - status.st_ctime) < _CLOCK_TICK:
                time.sleep(_CLOCK_TICK)  # A second write within one tick would keep the stamp.
        except OSError as error:
            cause = _cause(error)
        if cause:
            yield from held.kept(Skipped(path=name, cause=cause))
        else:
            yield from held.stamped(self._linked(name, Path(path)), stamp)

    def _linked(self, name: str, file: Path) -> Iterator[Document | Skipped]:
        url = self._base_url and published_url(self._base_url, name)
        for item in read_file(name, file):
            yield item.but(url=url) if url and isinstance(item, Document) and not item.url else item


def published_url(base_url: str, path: str) -> str:
    """Site generators drop a page's suffix. A repository's file view keeps it."""
    if "{" not in base_url:
        in_repository = "/blob/" in base_url or "/tree/" in base_url
        page = path if in_repository else _PAGE_SUFFIX.sub("", path)
        return f"{base_url.rstrip('/')}/{quote(page)}"
    stem = path.rpartition(".")[0]
    return base_url.replace("{path}", quote(path)).replace("{stem}", quote(stem))


class _FolderWalk:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._followed: set[Path] = set()
        self.faults: list[str] = []

    def files(self, folder: str = "", prefix: str = "") -> Iterator[tuple[str, str] | Skipped]:
        """The name under the root and the real path of each file, in a steady order."""
        try:
            with os.scandir(folder or self._root) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            self.faults.append(f"{prefix or './'}: {_cause(error)}")
            return
        for entry in entries:
            name = prefix + _printable(entry.name)
            if is_hidden(entry.name):
                continue
            if entry.is_symlink():
                yield from self._link(name, Path(os.path.realpath(entry.path)))
            elif entry.is_dir():
                yield from self.files(entry.path, f"{name}/")
            else:
                yield name, entry.path

    def _link(self, name: str, target: Path) -> Iterator[tuple[str, str] | Skipped]:
        if not target.is_relative_to(self._root):
            yield Skipped(path=name, cause="a link that leads out of the folder")
            return
        parts = target.relative_to(self._root).parts
        # Kubernetes mounts a volume's files as links into a folder whose name starts with "..".
        mounted = bool(parts) and parts[0].startswith("..")
        if any(map(is_hidden, parts[mounted:])) or is_secret(target.name):
            yield Skipped(path=name, cause="a link to a hidden or secret file")
        elif not os.path.isdir(target):  # noqa: PTH112 - Path.is_dir raises if access is denied.
            yield name, str(target)
        elif mounted and target not in self._followed:  # Others are read under their own names.
            self._followed.add(target)
            yield from self.files(str(target), f"{name}/")


def _printable(name: str) -> str:
    return name if name.isascii() else os.fsencode(name).decode(errors="backslashreplace")


def _cause(error: OSError) -> str:
    return (error.strerror or type(error).__name__).lower()
