"""Group the gaps by meaning, and find those that an answer closes."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Protocol

from core.desk.likeness import Meaning, meaning_of, sameness, words_of
from core.knowledge.search import Embedder

_AT_A_TIME = 50
_MOST_LEADERS = 2_000


@dataclass(frozen=True)
class GapMember:
    """A run in an open gap. One member leads each gap, and new questions are compared with it."""

    run_id: str
    gap: str
    question: str
    meaning: Meaning

    @cached_property
    def words(self) -> frozenset[str]:
        return words_of(self.question)


class GapStore(Protocol):
    async def members(self, state: Literal["new", "leads"], limit: int) -> list[GapMember]:
        """Newest first."""
        ...

    async def place(self, member: GapMember, *, into: str | None) -> None:
        """Move it and the new runs of the same wording into a gap, or make it lead its own."""
        ...


def gaps_asking(question: str, meaning: Meaning, leaders: Sequence[GapMember]) -> list[str]:
    """The gaps that ask the same question, the closest first."""
    words = words_of(question)
    scores = {m.gap: sameness(words, m.words, meaning.cosine(m.meaning)) for m in leaders}
    return sorted(filter(scores.get, scores), key=lambda gap: -scores[gap])


def gap_to_join(member: GapMember, leaders: Sequence[GapMember]) -> str | None:
    """The gap with its wording, or else the closest in meaning. None if it starts a new one."""
    if any(leader.gap == member.gap for leader in leaders):
        return member.gap
    return next(iter(gaps_asking(member.question, member.meaning, leaders)), None)


class GapGrouper:
    def __init__(self, store: GapStore, embedder: Embedder | None, computing: Executor) -> None:
        self._store = store
        self._embedder = embedder
        self._computing = computing
        self._turn = asyncio.Lock()

    async def group(self) -> None:
        """Place the newest few runs. The rest stay grouped by their wording until a later call."""
        loop = asyncio.get_running_loop()
        async with self._turn:
            new = await self._store.members("new", _AT_A_TIME)
            leaders = await self._store.members("leads", _MOST_LEADERS) if new else []
            for member in {member.gap: member for member in reversed(new)}.values():
                member = replace(member, meaning=await meaning_of(member.question, self._embedder))
                into = await loop.run_in_executor(self._computing, gap_to_join, member, leaders)
                await self._store.place(member, into=into)
                if not into:
                    leaders.append(member)

    async def match(self, question: str) -> tuple[Meaning, list[str]]:
        """The question's meaning, and the open gaps that ask it."""
        meaning = await meaning_of(question, self._embedder)
        await self.group()
        leaders = await self._store.members("leads", _MOST_LEADERS)
        loop = asyncio.get_running_loop()
        gaps = await loop.run_in_executor(self._computing, gaps_asking, question, meaning, leaders)
        return meaning, gaps
