"""Cutting a document's blocks into passages that each make sense alone."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

from core.knowledge.document import Passage

PASSAGE_CHARACTERS = 900
_MAX_HELD = 2_000

# Best first: a line, a sentence, a clause, a word. Scripts without spaces have only punctuation.
_BOUNDARIES = (
    r"\n",
    r"[.!?…؟।][\"'”’)\]]*\s|[。！？][」』”）]*",
    r"[,;:،]\s|[，、；：]",
    r"[^\S\u00a0\u202f]|\u200b",
)


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    text: str
    fragment: str = ""


@dataclass(frozen=True, slots=True)
class Place:
    """The start of a page or slide. No passage runs across it."""

    name: str
    fragment: str = ""


@dataclass(frozen=True, slots=True)
class Prose:
    text: str


@dataclass(frozen=True, slots=True)
class Code:
    text: str
    language: str = ""


@dataclass(frozen=True, slots=True)
class Row:
    columns: tuple[str, ...]
    cells: tuple[str, ...]
    number: int = 0
    """As a spreadsheet counts it. Zero in a table whose rows have no numbers."""


Block = Heading | Place | Prose | Code | Row


@dataclass(frozen=True, slots=True)
class _Piece:
    text: str
    row: int = 0
    prose: bool = False


def cut(blocks: Iterable[Block], *, size: int = PASSAGE_CHARACTERS) -> Iterator[Passage]:
    """Passages of about `size` characters, none of which spans two sections or pages."""
    path: list[Heading] = []
    place = Place("")
    pieces: list[_Piece] = []
    bare = False
    for block in blocks:
        if not isinstance(block, Heading | Place):
            pieces += _pieces(block, size)
            bare = bare and not pieces
            if len(pieces) > _MAX_HELD:
                yield from _pack(pieces, path, place, size)
                pieces = []
            continue
        if bare and (isinstance(block, Place) or block.level <= path[-1].level):
            # A heading with nothing under it would appear in no passage's path.
            pieces = _pieces(Prose(path[-1].text), size)
        yield from _pack(pieces, path, place, size)
        pieces = []
        bare = isinstance(block, Heading)
        if isinstance(block, Place):
            place = block
            continue
        if len(block.text) > size // 3:  # A paragraph in a heading's style.
            pieces, bare = _pieces(Prose(block.text), size), False
            block = Heading(block.level, f"{block.text[: size // 10]}…", block.fragment)
        path = [*(above for above in path if above.level < block.level), block]
    yield from _pack(_pieces(Prose(path[-1].text), size) if bare else pieces, path, place, size)


def _pack(pieces: list[_Piece], path: list[Heading], place: Place, size: int) -> Iterator[Passage]:
    headings = tuple(heading.text for heading in path if heading.text)
    fragment = next((above.fragment for above in reversed(path) if above.fragment), place.fragment)
    for group in _groups(pieces, size):
        yield Passage(
            text="\n\n".join(piece.text for piece in group),
            headings=headings,
            place=_rows(group) or place.name,
            fragment=fragment,
        )


def _groups(pieces: list[_Piece], size: int) -> Iterator[list[_Piece]]:
    """A little over `size` is better than a scrap, such as "Run this:" without its command."""
    scrap = size // 5
    left = sum(len(piece.text) + 2 for piece in pieces)
    group: list[_Piece] = []
    length = 0
    for piece in pieces:
        if length + len(piece.text) > size and length > scrap and left > scrap:
            lead = [group.pop()] if group[1:] and _introduces(group[-1], piece, scrap) else []
            yield group
            group, length = lead, sum(len(each.text) + 2 for each in lead)
        group.append(piece)
        length += len(piece.text) + 2
        left -= len(piece.text) + 2
    if group:
        yield group


def _introduces(last: _Piece, following: _Piece, scrap: int) -> bool:
    """Whether `last` is a caption, or a sentence that leads into a list, a table or code."""
    if not last.prose or len(last.text) > scrap:
        return False
    return last.text.endswith((":", "：")) or not following.prose


def _rows(group: list[_Piece]) -> str:
    numbers = [piece.row for piece in group if piece.row]
    if not numbers:
        return ""
    first, last = numbers[0], numbers[-1]
    return f"row {first}" if first == last else f"rows {first}–{last}"


def _pieces(block: Prose | Code | Row, size: int) -> list[_Piece]:
    if isinstance(block, Row):
        return [_Piece(text, block.number) for text in _row_parts(block, size)]
    parts = [part for part in _split(block.text, size) if part.strip()]
    if isinstance(block, Prose):
        return [_Piece(part.strip(), prose=True) for part in parts]
    fence = "````" if "```" in block.text else "```"
    lines = (part.lstrip("\n").rstrip() for part in parts)
    return [_Piece(f"{fence}{block.language}\n{code}\n{fence}") for code in lines]


def _row_parts(row: Row, size: int) -> Iterator[str]:
    """Each cell follows its column's name, and each part of a long row opens with its first."""
    names = (name.removesuffix(":") for name in row.columns)
    cells = [
        f"{name}: {part.strip()}" if name else part.strip()
        for name, value in zip_longest(names, row.cells, fillvalue="")
        for part in _split(value, size * 3 // 4)
        if part.strip()
    ]
    if not cells:
        return
    key = f"{cells[0]} | " if len(cells[0]) <= size // 5 else ""
    line = cells[0]
    for cell in cells[1:]:
        if len(line) + len(cell) > size and len(line) > len(key):
            yield line
            line = key + cell
        else:
            line += f" | {cell}"
    yield line


def _split(text: str, size: int) -> Iterator[str]:
    start = 0
    while len(text) - start > size:
        end = _boundary(text, start + size // 2, start + size)
        yield text[start:end]
        start = end
    yield text[start:]


def _boundary(text: str, earliest: int, latest: int) -> int:
    for pattern in _BOUNDARIES:
        ends = [match.end() for match in re.compile(pattern).finditer(text, earliest, latest)]
        if ends:
            return ends[-1]
    while latest > earliest + 1 and unicodedata.category(text[latest]).startswith("M"):
        latest -= 1  # A vowel sign or accent stays with its letter.
    return latest
