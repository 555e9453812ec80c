"""Search quality: `python -m bench.search DATA_FOLDER WORK_FOLDER [PART...]`.

The work folder keeps the pages, the SQLite index and the embeddings for the next run. `--database`
takes the URL of an empty Postgres database instead. `--keywords` searches without embeddings.
"""

import argparse
import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from adapters.models.embedder import OnnxEmbedder
from adapters.sources.registry import open_source
from adapters.storage.library import Library
from bench import aws, search_sets
from bench.search_cache import CachedEmbedder
from bench.search_handbooks import handbook
from bench.search_sets import Case, opened
from core.knowledge.document import DocumentSource
from core.knowledge.search import Query
from core.question import Turn

_LANGUAGES = ("en", "de", "zh")
_PARTS = ("aws", "declining", "xquad", "conversations", "handbooks")


@dataclass
class Bench:
    data: Path
    work: Path
    library: Library

    async def aws(self) -> None:
        await self._index_aws()
        cases = search_sets.aws_cases(self.data)
        await self._score("AWS", "aws", cases)
        elsewhere = cases[len(cases) // 2 :] + cases[: len(cases) // 2]
        changed = [
            replace(case, history=(Turn(speaker="asker", text=other.question),))
            for case, other in zip(cases, elsewhere, strict=True)
        ]
        await self._score("AWS, after a question on another subject", "aws", changed)

    async def declining(self) -> None:
        await self._index_aws()
        await self._score("CLAPNQ, of the AWS pages", "aws", search_sets.clapnq(self.data)[1])
        cases = search_sets.aws_cases(self.data)
        for page in {page for case in cases for page in case.relevant}:
            await self.library.remove("aws", page)
        await self._score("AWS, with the answering pages removed", "aws", cases)

    async def xquad(self) -> None:
        for language in _LANGUAGES:
            source, cases = search_sets.xquad(self.data, language)
            await self._index(source, source.address)
            await self._score(f"XQuAD {language}", source.address, cases)

    async def conversations(self) -> None:
        source, cases = search_sets.conversations(self.data)
        await self._index(source, source.address)
        await self._score("Conversations", source.address, cases)
        alone = [replace(case, history=()) for case in cases]
        await self._score("Conversations, last turn alone", source.address, alone)

    async def handbooks(self) -> None:
        for language in _LANGUAGES:
            source, cases = handbook(language)
            await self._index(source, source.address)
            await self._score(f"Three pages {language}", source.address, cases)
            off_topic = search_sets.xquad(self.data, language)[1]
            await self._score(f"XQuAD {language}, of the three pages", source.address, off_topic)

    async def _index_aws(self) -> None:
        await self._index(open_source(str(aws.unpack(self.data, self.work / "aws-pages"))), "aws")

    async def _index(self, source: DocumentSource, collection: str) -> None:
        report = await self.library.refresh(source, collection)
        if report.error or report.skipped:
            raise SystemExit(report.error or str(report.skipped))
        await self.library.embed_pending()

    async def _score(self, name: str, collection: str, cases: Sequence[Case]) -> None:
        """A rank counts passages as they are returned, also several from one page."""
        ranks, declined = [], 0
        for case in cases:
            query = Query(
                text=case.question, history=case.history, collections=(collection,), limit=10
            )
            found = await self.library.search(query)
            declined += not found.covered
            hits = [n for n, s in enumerate(found.sources, start=1) if s.document in case.relevant]
            ranks += hits[:1]
        count = len(cases)
        print(
            f"{name} ({count}): hit@5 {sum(rank <= 5 for rank in ranks) / count:.3f}, "
            f"MRR@10 {sum(1 / rank for rank in ranks) / count:.3f}, "
            f"declined {declined / count:.1%}",
            flush=True,
        )


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(_PARTS))
    parser.add_argument("--database")
    parser.add_argument("--keywords", action="store_true")
    options = parser.parse_intermixed_args()
    options.work.mkdir(parents=True, exist_ok=True)
    url = options.database or f"sqlite:///{options.work / 'search.db'}"
    model = None if options.keywords else OnnxEmbedder()
    cached = model and CachedEmbedder(model, options.work / "redraft-vectors.db")
    with opened(url, cached) as library:
        bench = Bench(options.data, options.work, library)
        for part in options.parts or _PARTS:
            await getattr(bench, part)()


if __name__ == "__main__":
    asyncio.run(main())
