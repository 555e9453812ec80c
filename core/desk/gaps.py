"""Group the gaps' questions, and close those that a new approved answer settles.

Words and embeddings only choose which few questions to compare. A model then judges them, and
without a capable one, questions belong together only if their words agree.
"""

import asyncio
import heapq
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Protocol

from core.desk.approved import Approved
from core.desk.likeness import Meaning, meaning_of, nearness, words_agree, words_of
from core.knowledge.search import Embedder
from core.model import Failure, Request
from core.prompts import matching
from core.steps import Completing

_AT_A_TIME = 50
_MOST_KNOWN = 2_000
_GAPS_COMPARED = 8
_WORDINGS_COMPARED = 20


@dataclass(frozen=True)
class GapQuestion:
    """One wording of a question in an open gap."""

    wording: str
    gap: str
    text: str
    meaning: Meaning

    @cached_property
    def words(self) -> frozenset[str]:
        return words_of(self.text)


class GapStore(Protocol):
    async def questions(self, *, placed: bool, limit: int) -> list[GapQuestion]:
        """Newest first."""
        ...

    async def place(self, question: GapQuestion) -> None:
        """Put the new runs of its wording in its gap."""
        ...

    async def unmatched_answers(self) -> list[Approved]:
        """The active ones that have not been compared with the gaps since they were saved."""
        ...

    async def close_answered(self, answer: Approved, wordings: Sequence[str]) -> None:
        """Close the runs of these wordings that could have read it, and mark it as matched."""
        ...


def nearest(asked: GapQuestion, known: Sequence[GapQuestion], limit: int) -> list[GapQuestion]:
    def score(other: GapQuestion) -> float:
        return nearness(asked.words, other.words, asked.meaning.cosine(other.meaning))

    return heapq.nlargest(limit, known, key=score)


class GapGrouper:
    def __init__(
        self,
        store: GapStore,
        embedder: Embedder | None,
        model: Completing | None,
        computing: Executor,
    ) -> None:
        self._store = store
        self._embedder = embedder
        self._model = model
        self._computing = computing
        self._turn = asyncio.Lock()

    async def group(self) -> None:
        """Do a share of what is pending. What the model fails to judge waits for a later call."""
        async with self._turn:
            await self._place_new()
            for answer in await self._store.unmatched_answers():
                await self._close_answered_by(answer)

    async def _place_new(self) -> None:
        new = await self._store.questions(placed=False, limit=_AT_A_TIME)
        known = await self._store.questions(placed=True, limit=_MOST_KNOWN) if new else []
        for question in reversed(new):
            question = replace(question, meaning=await meaning_of(question.text, self._embedder))
            if (gap := await self._gap_for(question, known)) is None:
                return  # or all the others would be embedded in vain, at each call of an outage
            known.append(replace(question, gap=gap))
            await self._store.place(known[-1])

    async def _gap_for(self, question: GapQuestion, known: Sequence[GapQuestion]) -> str | None:
        near = await self._nearest(question, known)
        if same := next((each for each in near if words_agree(question.text, each.text)), None):
            return same.gap
        firsts: dict[str, GapQuestion] = {}
        for each in near:
            firsts.setdefault(each.gap, each)
        ask = partial(matching.same_questions, question.text)
        chosen = await self._chosen([*firsts.values()][:_GAPS_COMPARED], ask)
        return None if chosen is None else (chosen or [question])[0].gap

    async def _close_answered_by(self, answer: Approved) -> None:
        asked = GapQuestion("", "", answer.question, await self.meaning(answer.question))
        known = await self._store.questions(placed=True, limit=_MOST_KNOWN)
        ask = partial(matching.answered_questions, answer.question, answer.answer)
        if (chosen := await self._chosen(await self._nearest(asked, known), ask)) is not None:
            await self._store.close_answered(answer, [each.wording for each in chosen])

    async def meaning(self, question: str) -> Meaning:
        return await meaning_of(question, self._embedder)

    async def same_words(self, question: str) -> list[str]:
        """The open wordings that surely ask this, and so can close without waiting for a model."""
        found = [
            *await self._store.questions(placed=False, limit=_MOST_KNOWN),
            *await self._store.questions(placed=True, limit=_MOST_KNOWN),
        ]
        near = await self._nearest(GapQuestion("", "", question, Meaning()), found)
        return [each.wording for each in near if words_agree(question, each.text)]

    async def _nearest(self, asked: GapQuestion, known: Sequence[GapQuestion]) -> list[GapQuestion]:
        choose = partial(nearest, asked, known, _WORDINGS_COMPARED)
        return await asyncio.get_running_loop().run_in_executor(self._computing, choose)

    async def _chosen(
        self, candidates: Sequence[GapQuestion], ask: Callable[[Sequence[str]], Request]
    ) -> list[GapQuestion] | None:
        """Those that the model names. None if it should be asked again later."""
        if not (self._model and candidates):
            return []
        reply = await self._model.complete(ask([each.text for each in candidates]))
        if isinstance(reply, Failure):
            return None if reply.kind in ("unavailable", "setup") else []
        return [candidates[n] for n in matching.read_numbers(reply, len(candidates))]
