"""What a question is answered from: approved answers first, and then the documents."""

import asyncio
from collections.abc import Sequence
from typing import Protocol

from core.desk.approved import Approved, channel_of
from core.desk.likeness import Meaning, meaning_of, relevance, words_of
from core.knowledge.pages import around, standing_for
from core.knowledge.search import Embedder, Found, Query, Searcher
from core.knowledge.source import Source

_MOST_APPROVED = 2
_MOST_OF_A_SECTION = 8
_WORDS_OF_A_FOLLOW_UP = 3


class DocumentIndex(Searcher, Protocol):
    async def page_of(self, source: Source, collections: Sequence[str] | None) -> list[Source]: ...


class ApprovedStore(Protocol):
    async def active(self, collections: Sequence[str] | None) -> list[tuple[Approved, Meaning]]: ...

    async def suspend_outdated(self, ids: Sequence[str]) -> set[str]:
        """Suspend those whose documents have changed or gone, and return their ids."""
        ...


class ApprovedFirst:
    def __init__(
        self, approved: ApprovedStore, index: DocumentIndex, embedder: Embedder | None
    ) -> None:
        self.embedder = embedder
        self._approved = approved
        self._index = index

    async def search(self, query: Query) -> Found:
        if query.page:
            page = await self._index.page_of(query.page, query.collections)
            return Found(sources=around(query.page, page, query.limit), covered=True, searched=True)
        indexed = query.collections and tuple(c for c in query.collections if not channel_of(c))
        found, answers = await asyncio.gather(
            self._index.search(query.but(collections=indexed)), self._approved_for(query)
        )
        if not answers:
            return found
        sources = (*(a.as_source() for a in answers), *(found.sources if found.covered else ()))
        return Found(sources=sources[: query.limit], covered=True, searched=True)

    async def current(
        self, sources: Sequence[Source], collections: Sequence[str] | None
    ) -> tuple[Source, ...]:
        """An earlier answer's sources as they stand now, without those that are gone."""
        now: list[Source] = []
        for source in sources:
            if source.kind == "document":
                page = await self._index.page_of(source, collections)
                now += standing_for(source, page)[:_MOST_OF_A_SECTION]
            elif source.kind == "approved":
                active = await self._approved.active(collections)
                same = [a for a, _ in active if a.as_source().document == source.document]
                if same and not await self._approved.suspend_outdated([same[0].id]):
                    now.append(same[0].as_source())
            elif source.kind == "asker":
                now.append(source.but(number=0))
        return tuple(now)

    async def _approved_for(self, query: Query) -> list[Approved]:
        if not (readable := await self._approved.active(query.collections)):
            return []
        text = _with_its_subject(query)
        asked, meaning = words_of(text), await meaning_of(text, self.embedder)
        scores = {
            a: relevance(asked, words_of(a.question), words_of(a.answer), meaning.cosine(theirs))
            for a, theirs in readable
        }
        best = sorted((a for a in scores if scores[a]), key=lambda a: (-scores[a], -a.approved_at))
        suspended = await self._approved.suspend_outdated([a.id for a in best]) if best else set()
        return [a for a in best if a.id not in suspended][:_MOST_APPROVED]


def _with_its_subject(query: Query) -> str:
    earlier = [turn.text for turn in query.history if turn.speaker != "bot"][-1:]
    is_short = len(words_of(query.text)) <= _WORDS_OF_A_FOLLOW_UP
    return " ".join([*earlier, query.text]) if is_short else query.text
