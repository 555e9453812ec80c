"""One line of `redraft doctor`."""

from typing import Literal

from core.value import Value


class Diagnosis(Value):
    subject: str
    state: Literal["ok", "warning", "broken"]
    detail: str
    remedy: str = ""
