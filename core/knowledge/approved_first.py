"""What a question is answered from: approved answers first, and then the documents."""

import asyncio
from collections.abc import Sequence
from typing import Protocol

from core.desk.approved import Approved, channel_of
from core.desk.likeness import (
    Meaning,
    may_answer,
    meaning_of,
    nearness,
    surely_answers,
    words_agree,
    words_of,
)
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

    async def in_doubt(self, ids: Sequence[str]) -> set[str]:
        """Those whose documents have changed or gone, and that await their recheck."""
        ...


class ApprovedFirst:
    def __init__(
        self, approved: ApprovedStore, index: DocumentIndex, embedder: Embedder | None
    ) -> None:
        self.embedder = embedder
        self.writer_judges = True
        """Whether the writer can tell a paraphrase from a near miss. A small model can't."""
        self._approved = approved
        self._index = index

    async def search(self, query: Query) -> Found:
        if query.page:
            page = await self._index.page_of(query.page, query.collections)
            return Found(sources=around(query.page, page, query.limit), covered=True, searched=True)
        indexed = query.collections and tuple(c for c in query.collections if not channel_of(c))
        found, (sure, possible) = await asyncio.gather(
            self._index.search(query.but(collections=indexed)), self._approved_for(query)
        )
        if not (answers := [*sure, *possible][:_MOST_APPROVED]):
            return found
        passages = found.sources if found.covered or not sure else ()
        sources = (*(answer.as_source() for answer in answers), *passages)
        return Found(
            sources=sources[: query.limit], covered=found.covered or bool(sure), searched=True
        )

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
                if same and not await self._approved.in_doubt([same[0].id]):
                    now.append(same[0].as_source())
            elif source.kind == "asker":
                now.append(source.but(number=0))
        return tuple(now)

    async def _approved_for(self, query: Query) -> tuple[list[Approved], list[Approved]]:
        """Those that have all the question's words, and those that are merely near. Best first."""
        if not (readable := await self._approved.active(query.collections)):
            return [], []
        text = _with_its_subject(query)
        asked, meaning = words_of(text), await meaning_of(text, self.embedder)
        scores, sure = {}, set()
        for each, theirs in readable:
            question, answer = words_of(each.question), words_of(each.answer)
            cosine = meaning.cosine(theirs)
            if words_agree(query.text, each.question) or surely_answers(asked, question, answer):
                sure.add(each)
            elif not (self.writer_judges and may_answer(asked, question, answer, cosine)):
                continue
            scores[each] = nearness(asked, question, cosine), each.approved_at
        best = sorted(scores, key=scores.__getitem__, reverse=True)
        in_doubt = await self._approved.in_doubt([a.id for a in best]) if best else set()
        best = [each for each in best if each.id not in in_doubt]
        return [a for a in best if a in sure], [a for a in best if a not in sure]


def _with_its_subject(query: Query) -> str:
    earlier = [turn.text for turn in query.history if turn.speaker != "bot"][-1:]
    is_short = len(words_of(query.text)) <= _WORDS_OF_A_FOLLOW_UP
    return " ".join([*earlier, query.text]) if is_short else query.text
