"""The loop's side effects. They are handed in, so that a run can be recorded and replayed."""

from collections.abc import Sequence
from typing import Protocol

from core.checks.draft import Draft
from core.finding import Finding
from core.knowledge.search import Found, Query
from core.model import Failure, Reply, Request


class Completing(Protocol):
    """The part of `Steps` that a `ChatModel` offers too."""

    async def complete(self, request: Request) -> Reply | Failure: ...


class Steps(Completing, Protocol):
    async def search(self, query: Query) -> Found: ...

    async def complete_each(self, requests: Sequence[Request]) -> Sequence[Reply | Failure]:
        """In parallel, as one step."""
        ...

    async def check(self, draft: Draft, names: Sequence[str]) -> Sequence[Finding]: ...
