"""The data sets of the search benchmark, as sources and questions."""

import json
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from adapters.storage.database import Database
from adapters.storage.library import Library
from adapters.storage.schema import migrate
from bench import aws
from core.knowledge.document import Document, Unchanged
from core.knowledge.passages import Prose, cut
from core.knowledge.search import Embedder
from core.question import Turn


@dataclass(frozen=True)
class Case:
    question: str
    relevant: frozenset[str] = frozenset()
    history: tuple[Turn, ...] = ()
    answer: str = ""


@dataclass(frozen=True)
class TextSource:
    """Plain texts without titles, by their paths."""

    address: str
    texts: Mapping[str, str]

    def scan(self, known: Mapping[str, str]) -> Iterator[Document | Unchanged]:
        for path, text in self.texts.items():
            yield Document(path=path, title="", passages=tuple(cut([Prose(text)])))


@contextmanager
def opened(url: str, embedder: Embedder | None) -> Iterator[Library]:
    with closing(Database(url)) as database:
        migrate(database)
        with closing(Library(database, embedder)) as library:
            yield library


def aws_cases(data: Path) -> list[Case]:
    return [
        Case(row["question"], frozenset([row["document"]]), answer=row["answer"])
        for row in aws.questions(data)
    ]


def xquad(data: Path, language: str) -> tuple[TextSource, list[Case]]:
    rows = _rows(data, f"xquad-{language}")
    source = TextSource(f"/xquad-{language}", {row["document"]: row["text"] for row in rows})
    return source, [Case(r["question"], frozenset([r["document"]]), (), r["answer"]) for r in rows]


def clapnq(data: Path) -> tuple[TextSource, list[Case]]:
    rows = _rows(data, "clapnq")
    source = TextSource("/clapnq", {str(n): row["passage"] for n, row in enumerate(rows)})
    return source, [Case(row["question"], frozenset([str(n)])) for n, row in enumerate(rows)]


def conversations(data: Path) -> tuple[TextSource, list[Case]]:
    rows = _rows(data, "conversations")
    texts = {passage["id"]: passage["text"] for row in rows for passage in row["passages"]}
    cases = []
    for row in rows:
        *history, last = (
            Turn(speaker="asker" if turn["speaker"] == "user" else "bot", text=turn["text"])
            for turn in row["turns"]
        )
        cases.append(Case(last.text, frozenset(p["id"] for p in row["passages"]), tuple(history)))
    return TextSource("/conversations", texts), cases


def lines(file: Path) -> list[dict[str, Any]]:
    with file.open(encoding="utf-8") as rows:
        return [json.loads(row) for row in rows]


def _rows(data: Path, name: str) -> list[dict[str, Any]]:
    return lines(data / "search" / f"{name}.jsonl")
