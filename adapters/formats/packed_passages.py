"""A long document's passages, compressed to take little memory until they are indexed."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import overload

from pydantic import TypeAdapter

from core.knowledge.document import Passage

_BATCH = 500
_AS_JSON = TypeAdapter(list[Passage])


def packed(passages: Iterable[Passage]) -> Sequence[Passage]:
    """A plain tuple, unless there are many."""
    rest = iter(passages)
    first = tuple(islice(rest, 4 * _BATCH))
    return first if len(first) < 4 * _BATCH else _Packed(chain(first, rest))


class _Packed(Sequence[Passage]):
    def __init__(self, passages: Iterable[Passage]) -> None:
        self._batches: list[bytes] = []
        self._length = 0
        rest = iter(passages)
        while batch := list(islice(rest, _BATCH)):
            self._batches.append(zlib.compress(_AS_JSON.dump_json(batch), level=1))
            self._length += len(batch)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Passage]:
        return chain.from_iterable(map(_unpacked, self._batches))

    @overload
    def __getitem__(self, index: int) -> Passage: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Passage]: ...
    def __getitem__(self, index: int | slice) -> Passage | Sequence[Passage]:
        if isinstance(index, slice):
            return tuple(self)[index]
        batch, offset = divmod(range(self._length)[index], _BATCH)
        return _unpacked(self._batches[batch])[offset]


def _unpacked(batch: bytes) -> list[Passage]:
    return _AS_JSON.validate_json(zlib.decompress(batch))
