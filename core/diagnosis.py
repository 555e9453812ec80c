"""One line of `redraft doctor`."""

from collections.abc import Mapping
from typing import Literal, Self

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
