"""What a question is answered from: approved answers first, and then the documents."""

import asyncio
from collections.abc import Sequence
from functools import partial

import sqlalchemy as sa

from adapters.storage import approved
from adapters.storage.database import Database
from adapters.storage.meanings import Meaning
from adapters.storage.pages import page_of
from bot.library import Library
from core.desk.approved import Approved, channel_of
from core.desk.likeness import can_embed, relevance, words_of
from core.knowledge.pages import around, standing_for
from core.knowledge.search import Embedder, Found, Query
from core.knowledge.source import Source

_MOST_APPROVED = 2
_MOST_OF_A_SECTION = 8
_WORDS_OF_A_FOLLOW_UP = 3


class Knowledge:
    def __init__(self, database: Database, library: Library, embedder: Embedder | None) -> None:
        self.library = library
        self._database = database
        self._embedder = embedder

    async def search(self, query: Query) -> Found:
        if query.page:
            page = await self._page_of(query.page, query.collections)
            return Found(sources=around(query.page, page, query.limit), covered=True, searched=True)
        indexed = query.collections and tuple(c for c in query.collections if not channel_of(c))
        found, answers = await asyncio.gather(
            self.library.search(query.but(collections=indexed)), self._approved_for(query)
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
                page = await self._page_of(source, collections)
                now += standing_for(source, page)[:_MOST_OF_A_SECTION]
            elif source.kind == "approved":
                active = await self._database.read(lambda c: approved.active(c, collections))
                same = [a for a, _ in active if a.as_source().document == source.document]
                if same and not await self.suspend_outdated([same[0].id]):
                    now.append(same[0].as_source())
            elif source.kind == "asker":
                now.append(source.but(number=0))
        return tuple(now)

    async def meaning(self, text: str) -> Meaning:
        if self._embedder and can_embed(text) and (vectors := await self._embedder.embed([text])):
            return Meaning.of(self._embedder.name, vectors[0])
        return Meaning()

    async def embed_pending(self) -> None:
        """Also the approved questions that were saved without this model."""
        await self.library.embed_pending()
        if not self._embedder:
            return
        pending = partial(approved.not_embedded_by, model=self._embedder.name)
        for answer in await self._database.read(pending):
            if (new := await self.meaning(answer.question)).vector:
                await self._database.write(
                    partial(approved.set_meaning, answer=answer, meaning=new)
                )

    async def suspend_outdated(self, ids: list[str] | None = None) -> set[str]:
        reasons = await self._database.read(lambda connection: approved.outdated(connection, ids))

        def suspend(connection: sa.Connection) -> None:
            for approved_id, reason in reasons.items():
                approved.suspend(connection, [approved_id], reason)

        if reasons:
            await self._database.write(suspend)
        return set(reasons)

    async def _page_of(self, source: Source, collections: Sequence[str] | None) -> list[Source]:
        return await self._database.read(lambda c: page_of(c, source, collections))

    async def _approved_for(self, query: Query) -> list[Approved]:
        if not (
            readable := await self._database.read(lambda c: approved.active(c, query.collections))
        ):
            return []
        text = _with_its_subject(query)
        asked, meaning = words_of(text), await self.meaning(text)
        scores = {
            a: relevance(asked, words_of(a.question), words_of(a.answer), meaning.cosine(theirs))
            for a, theirs in readable
        }
        best = sorted((a for a in scores if scores[a]), key=lambda a: (-scores[a], -a.approved_at))
        suspended = await self.suspend_outdated([a.id for a in best]) if best else set()
        return [a for a in best if a.id not in suspended][:_MOST_APPROVED]


def _with_its_subject(query: Query) -> str:
    earlier = [turn.text for turn in query.history if turn.speaker != "bot"][-1:]
    is_short = len(words_of(query.text)) <= _WORDS_OF_A_FOLLOW_UP
    return " ".join([*earlier, query.text]) if is_short else query.text
