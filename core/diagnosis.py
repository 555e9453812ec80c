"""What `redraft doctor` tries on a chat platform, and one line of what it says."""

from collections.abc import Mapping
from typing import Literal, Self

from core.knowledge.access import Channel
from core.value import Value


class Diagnosis(Value):
    subject: str
    state: Literal["ok", "warning", "broken"]
    detail: str
    remedy: str = ""

    @classmethod
    def of(cls, subject: str, faults: Mapping[str, str], otherwise: str = "") -> Self:
        """Broken if there are `faults`, each with its remedy. `otherwise` says what is in order."""
        detail, remedy = " ".join(faults) or otherwise, " ".join(faults.values())
        return cls(
            subject=subject, state="broken" if faults else "ok", detail=detail, remedy=remedy
        )


Use = Literal["channel", "help channel", "staff channel"]


class Named(Value):
    """The ids that redraft.toml names on one platform."""

    channels: tuple[tuple[Use, str], ...] = ()
    staff: tuple[str, ...] = ()

    @classmethod
    def among(cls, entries: Mapping[str, Channel]) -> Self:
        channels: list[tuple[Use, str | None]] = []
        for id, entry in entries.items():
            channels.append(("help channel" if entry.help_channel else "channel", id))
            channels.append(("staff channel", entry.staff_channel))
        return cls(
            channels=tuple({(use, id): None for use, id in channels if id}),
            staff=tuple({id: None for entry in entries.values() for id in entry.staff}),
        )
