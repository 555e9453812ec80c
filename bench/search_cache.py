"""The real embedder behind a file of its results, so that each text is embedded once."""

import hashlib
import sqlite3
from array import array
from collections.abc import Sequence
from pathlib import Path

from adapters.models.embedder import OnnxEmbedder


class CachedEmbedder:
    def __init__(self, embedder: OnnxEmbedder, file: Path) -> None:
        self.name = embedder.name
        self.prepare = embedder.prepare
        self._embedder = embedder
        self._file = sqlite3.connect(file, timeout=60)
        self._file.execute("PRAGMA journal_mode=WAL")
        self._file.execute("PRAGMA synchronous=OFF")
        self._file.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        return [await self._one(text) for text in texts]

    async def _one(self, text: str) -> list[float]:
        key = hashlib.sha256(f"{self.name}\n{text}".encode()).digest()
        row = self._file.execute("SELECT vector FROM vectors WHERE key = ?", [key]).fetchone()
        if row:
            return array("f", row[0]).tolist()
        vectors = await self._embedder.embed([text])
        if vectors is None:
            raise SystemExit(self._embedder.problem)
        with self._file:
            packed = array("f", vectors[0]).tobytes()
            self._file.execute("INSERT OR IGNORE INTO vectors VALUES (?, ?)", [key, packed])
        return vectors[0]
