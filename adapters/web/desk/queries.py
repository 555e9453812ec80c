"""What a desk page's address can ask for."""

from collections.abc import Sequence
from typing import Annotated, Generic, Literal, TypeVar
from urllib.parse import urlencode

from pydantic import ConfigDict, Field

from adapters.web.bodies import RequestBody, Text
from core.desk.overview import RunFilter
from core.run import Outcome

PAGE_SIZE = 25
QUEUE_LIMIT = 500

_Item = TypeVar("_Item")


class DeskQuery(RequestBody):
    model_config = ConfigDict(strict=False)

    def url(self, path: str, **changes: object) -> str:
        query = urlencode(self.model_copy(update=changes).model_dump(exclude_defaults=True))
        return f"{path}?{query}" if query else path


class OverviewQuery(DeskQuery):
    days: int = Field(30, ge=1, le=90)


class RunsQuery(DeskQuery):
    q: Text = Field("", max_length=500)
    outcome: Outcome | None = None
    down: bool = False
    before: Annotated[float, Field(allow_inf_nan=False)] | None = None

    @property
    def wanted(self) -> RunFilter:
        return RunFilter(
            text=self.q.strip(), outcome=self.outcome, voted_down=self.down, before=self.before
        )


class ListQuery(DeskQuery):
    page: int = Field(1, ge=1, le=100_000)


class CallsQuery(ListQuery):
    handled: bool = False


class EditQuery(DeskQuery):
    version: int | None = None


class SearchedQuery(ListQuery):
    q: Text = ""

    def finds(self, *texts: str) -> bool:
        words = self.q.casefold().split()
        return not words or all(map(" ".join(texts).casefold().__contains__, words))


class ApprovedQuery(SearchedQuery):
    state: Literal["active", "suspended", "retired"] | None = None


class DocumentsQuery(SearchedQuery):
    state: Literal["ready", "embedding", "stale", "failed"] | None = None
    collection: Text | None = None


class Paged(Generic[_Item]):
    """One page of a list. A number past the end, as after a removal, gives the last page."""

    def __init__(self, items: Sequence[_Item], query: ListQuery) -> None:
        self.query = query
        self.total = len(items)
        self.last = max(1, -(-self.total // PAGE_SIZE))
        self.number = min(query.page, self.last)
        self.start = (self.number - 1) * PAGE_SIZE
        self.items = items[self.start : self.start + PAGE_SIZE]
