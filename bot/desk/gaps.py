"""Group the gaps by meaning, and find those that an answer closes."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from adapters.storage import gaps
from adapters.storage.gaps import Member
from adapters.storage.meanings import Meaning
from bot.services import Services
from core.desk.likeness import sameness, words_of

_AT_A_TIME = 50


class GapGrouper:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._database = services.database
        self._turn = asyncio.Lock()

    async def group(self) -> None:
        """The newest few. The rest stay grouped by their wording until a later call."""
        async with self._turn:
            new = await self._database.read(lambda c: gaps.members(c, "new", _AT_A_TIME))
            leaders = await self._leaders() if new else []
            for member in {member.gap: member for member in reversed(new)}.values():
                meaning = await self._services.knowledge.meaning(member.question)
                alike = await self._alike(member.question, meaning, leaders)
                into = (
                    member.gap
                    if any(m.gap == member.gap for m, _ in leaders)
                    else next(iter(alike), None)
                )
                placed = replace(member, meaning=meaning)
                await self._database.write(partial(gaps.place, member=placed, into=into))
                if not into:
                    leaders.append((placed, words_of(member.question)))

    async def asking(self, question: str, meaning: Meaning) -> list[str]:
        """The gaps that ask this."""
        await self.group()
        return await self._alike(question, meaning, await self._leaders())

    async def _leaders(self) -> list[tuple[Member, frozenset[str]]]:
        return await self._database.read(
            lambda c: [(leader, words_of(leader.question)) for leader in gaps.members(c, "leads")]
        )

    async def _alike(
        self, question: str, meaning: Meaning, leaders: Sequence[tuple[Member, frozenset[str]]]
    ) -> list[str]:
        def compare() -> list[str]:
            words = words_of(question)
            scores = {m.gap: sameness(words, its, meaning.cosine(m.meaning)) for m, its in leaders}
            return sorted(filter(scores.get, scores), key=lambda gap: -scores[gap])

        return await asyncio.get_running_loop().run_in_executor(self._services.computing, compare)
