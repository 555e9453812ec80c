"""A memory that is allowed to forget. Nothing that must survive a restart goes here."""

from typing import Generic, TypeVar

T = TypeVar("T")

_CAPACITY = 4096


class Recent(Generic[T]):
    def __init__(self) -> None:
        self._items: dict[str, T] = {}

    def get(self, key: str) -> T | None:
        return self._items.get(key)

    def put(self, key: str, value: T) -> None:
        self._items[key] = value
        if len(self._items) > _CAPACITY:
            del self._items[next(iter(self._items))]
