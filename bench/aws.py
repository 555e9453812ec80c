"""Unpack the AWS pages: `python -m bench.aws DATA_FOLDER TARGET_FOLDER`."""

import gzip
import json
import sys
from collections.abc import Iterator
from pathlib import Path


def pages(data: Path) -> Iterator[tuple[str, str]]:
    """Each page's path and Markdown."""
    for part in sorted((data / "aws-docs" / "corpus").glob("*.jsonl.gz")):
        with gzip.open(part, "rt", encoding="utf-8") as lines:
            for line in lines:
                page = json.loads(line)
                yield page["id"], page["text"]


def unpack(data: Path, target: Path) -> Path:
    for path, text in pages(data):
        file = target / path
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")
    return target


def questions(data: Path) -> list[dict[str, str]]:
    """Each has a `question`, the `document` that answers it, and the `answer`."""
    with (data / "aws-docs" / "questions.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


if __name__ == "__main__":
    unpack(Path(sys.argv[1]), Path(sys.argv[2]))
