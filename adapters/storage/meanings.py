"""The embeddings of questions, as they are stored beside gaps and approved answers."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import sqlalchemy as sa


@dataclass(frozen=True)
class Meaning:
    model: str | None = None
    vector: bytes | None = None
    """None without an embedding model."""

    @classmethod
    def of(cls, model: str, vector: Sequence[float]) -> "Meaning":
        return cls(model, array("f", vector).tobytes())

    @classmethod
    def in_row(cls, row: sa.Row[*tuple[Any, ...]]) -> "Meaning":
        return cls(row.model, row.vector and bytes(row.vector))

    def cosine(self, other: "Meaning") -> float | None:
        if not self.vector or not other.vector or self.model != other.model:
            return None
        return float(np.frombuffer(self.vector, "f4") @ np.frombuffer(other.vector, "f4"))
