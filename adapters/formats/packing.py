"""Opening a ZIP, which an Office file is too, without trusting what it says of itself."""

import copy
import io
import re
from collections.abc import Iterator
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from adapters.formats.content import UnreadableError
from adapters.formats.limits import (
    MAX_FILE_BYTES,
    MAX_MEMBERS,
    MAX_OFFICE_XML_BYTES,
    MAX_PACKING_RATIO,
    MEGABYTE,
    too_large,
)

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_NOT_HELD = re.compile("/media/|^xl/worksheets/")  # Never parsed, or parsed as a stream.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_DIRECTORY_ENTRY = b"PK\x01\x02"


def open_zip(data: bytes) -> ZipFile:
    # Counted first, because ZipFile builds an object for every entry as it opens.
    if data.count(_DIRECTORY_ENTRY) > MAX_MEMBERS:
        raise UnreadableError(f"holds more than the limit of {MAX_MEMBERS:,} files")
    try:
        return ZipFile(io.BytesIO(data))
    except BadZipFile:
        raise UnreadableError("damaged, or not the format that its name says") from None


def check_ratio(*, packed: int, unpacked: int) -> None:
    if unpacked > max(10 * MEGABYTE, packed * MAX_PACKING_RATIO):
        raise UnreadableError(
            f"unpacks to more than the limit of {MAX_PACKING_RATIO} times its size"
        )


def unpack(archive: ZipFile, member: ZipInfo) -> Iterator[bytes]:
    """The member's bytes, and never more of them than it declares."""
    if member.flag_bits & 1:
        raise UnreadableError("protected by a password")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise UnreadableError("packed with a method other than Deflate")
    check_ratio(packed=member.compress_size, unpacked=member.file_size)
    # With one byte to spare, a member that is longer than it declares fails its checksum.
    probe = copy.copy(member)
    probe.file_size += 1
    with archive.open(probe) as stream:
        while chunk := stream.read(MEGABYTE):
            yield chunk


def checked_office_file(data: bytes) -> io.BytesIO:
    """The file, once it is known to be safe for a library that unpacks it whole."""
    if data.startswith(_COMPOUND_FILE):
        raise UnreadableError("protected by a password, or in the format of Office 97–2003")
    with open_zip(data) as archive:
        members = archive.infolist()
        total = sum(member.file_size for member in members)
        xml = sum(member.file_size for member in members if not _NOT_HELD.search(member.filename))
        if xml > MAX_OFFICE_XML_BYTES or total > MAX_FILE_BYTES + MAX_OFFICE_XML_BYTES:
            raise UnreadableError(f"once unpacked, {too_large(MAX_OFFICE_XML_BYTES)}")
        check_ratio(packed=len(data), unpacked=total)
        for member in members:
            for index, chunk in enumerate(unpack(archive, member)):
                if index == 0 and b"<!ENTITY" in chunk and "/media/" not in member.filename:
                    raise UnreadableError("declares XML entities, which Office never does")
    return io.BytesIO(data)


def transitional_office_file(data: bytes) -> io.BytesIO:
    """Like `checked_office_file`, with Strict Open XML's namespaces changed to the usual ones."""
    file = checked_office_file(data)
    with ZipFile(file) as archive:
        if not _STRICT.search(archive.read("_rels/.rels")):
            return file
        with ZipFile(file := io.BytesIO(), "w") as copied:
            for name in archive.namelist():
                part = b"" if "/media/" in name else archive.read(name)
                copied.writestr(
                    name, _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", part)
                )
    return file
