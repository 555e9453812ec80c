"""The files inside a ZIP, also as Notion and Confluence export them."""

import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from zipfile import BadZipFile, ZipFile, ZipInfo

from adapters.formats.content import UnreadableError
from adapters.formats.limits import MAX_MEMBERS, MAX_UNPACKED_BYTES, too_large
from adapters.formats.names import is_hidden
from adapters.formats.packing import check_ratio, open_zip, unpack
from core.knowledge.document import Skipped

_MAX_DEPTH = 2  # Notion wraps the parts of an export in one more ZIP.
_UTF8_FLAG = 0x800


class Unpacking:
    """One archive and those inside it, which share its limits."""

    def __init__(self, size: int, *, refusal: Callable[[str, int], str]) -> None:
        self._packed = size
        self._refusal = refusal
        self._bytes = self._members = 0

    def files(
        self, name: str, data: bytes, *, depth: int = 1
    ) -> Iterator[tuple[str, bytes] | Skipped]:
        with open_zip(data) as archive:
            members = _visible(archive)
            causes = {path: self._refusal(path, each.file_size) for path, each in members.items()}
            self._count([each for path, each in members.items() if not causes[path]])
            for path, member in members.items():
                if causes[path]:
                    yield Skipped(path=f"{name}/{path}", cause=causes[path])
                else:
                    yield from self._member(f"{name}/{path}", archive, member, depth)
            if not members:
                raise UnreadableError("an empty archive")

    def _member(
        self, path: str, archive: ZipFile, member: ZipInfo, depth: int
    ) -> Iterator[tuple[str, bytes] | Skipped]:
        try:
            if not path.lower().endswith(".zip"):
                yield path, b"".join(unpack(archive, member))
            elif depth < _MAX_DEPTH:
                yield from self.files(path, b"".join(unpack(archive, member)), depth=depth + 1)
            else:
                yield Skipped(path=path, cause="an archive nested too deep")
        except UnreadableError as error:
            yield Skipped(path=path, cause=str(error))
        except (BadZipFile, zlib.error, EOFError):
            yield Skipped(path=path, cause="damaged")

    def _count(self, members: list[ZipInfo]) -> None:
        self._members += len(members)
        self._bytes += sum(member.file_size for member in members)
        if self._members > MAX_MEMBERS:
            raise UnreadableError(f"holds more than the limit of {MAX_MEMBERS:,} files")
        if self._bytes > MAX_UNPACKED_BYTES:
            raise UnreadableError(f"once unpacked, {too_large(MAX_UNPACKED_BYTES)}")
        check_ratio(packed=self._packed, unpacked=self._bytes)


def _visible(archive: ZipFile) -> dict[str, ZipInfo]:
    members: dict[str, ZipInfo] = {}
    for member in archive.infolist():
        name = _name(member)
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        is_link = member.external_attr >> 28 == 0o12
        if parts and not name.endswith("/") and not is_link and not any(map(is_hidden, parts)):
            members["/".join(parts)] = member
    # Notion writes a database twice: its current view, and all of it.
    return {
        path: member
        for path, member in members.items()
        if not (re.search(r" [0-9a-f]{32}\.csv$", path) and f"{path[:-4]}_all.csv" in members)
    }


def _name(member: ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")
