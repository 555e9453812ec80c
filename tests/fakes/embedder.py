"""An embedder that knows a few synonyms and nothing else."""

import re
import zlib

import numpy as np

from core.knowledge.stop_words import STOP_WORDS

_SYNONYMS = {"money": "refunds", "reimbursement": "refunds", "wages": "salaries"}


class WordEmbedder:
    """A text's vector is the sum of its words', which are random and differ from name to name."""

    def __init__(self, name="words", *, dimensions=256):
        self.name = name
        self.texts = []
        self.calls_left = float("inf")
        """After so many calls, the model is out of reach."""
        self._dimensions = dimensions

    async def embed(self, texts):
        if self.calls_left <= 0:
            return None
        self.calls_left -= 1
        self.texts += texts
        return [self._vector(text) for text in texts]

    def _vector(self, text):
        words = [word for word in re.findall(r"\w+", text.lower()) if word not in STOP_WORDS]
        total = sum(self._of_word(_SYNONYMS.get(word, word)) for word in words or [""])
        return (total / np.linalg.norm(total)).tolist()

    def _of_word(self, word):
        seed = zlib.crc32(f"{self.name} {word}".encode())
        return np.random.default_rng(seed).standard_normal(self._dimensions)
