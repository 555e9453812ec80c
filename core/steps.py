"""Everything that the loop can't compute twice alike, handed in so that it can be recorded."""

from collections.abc import Sequence
from typing import Protocol

from core.checks.draft import Draft
from core.finding import Finding
from core.knowledge.search import Found, Query
from core.model import Failure, Reply, Request


class Completing(Protocol):
    """The part of `Steps` that a `ChatModel` offers too."""

    async def complete(self, request: Request) -> Reply | Failure: ...


class Steps(Protocol):
    async def search(self, query: Query) -> Found: ...

    async def complete(self, request: Request) -> Reply | Failure: ...

    async def complete_each(self, requests: Sequence[Request]) -> Sequence[Reply | Failure]:
        """In parallel, as one step."""
        ...

    async def check(self, draft: Draft, names: Sequence[str]) -> Sequence[Finding]: ...
