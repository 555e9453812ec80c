"""Text from bytes, however it was saved."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    warnings: tuple[str, ...] = ()


def decode(data: bytes) -> Decoded:
    return Decoded(data.decode("utf-8-sig").replace("\r\n", "\n"))
