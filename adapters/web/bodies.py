"""The API's request and reply bodies. A run and a verdict are sent as the core has them."""

import re
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from core.desk.approved import MAX_AUTHOR_CHARACTERS
from core.model import Role
from core.question import MAX_QUESTION_CHARACTERS
from core.value import Value

RUN_ID = re.compile(r"[A-Za-z0-9_-]{1,100}")


def _storable(value: object) -> object:
    """JSON can spell two things that a database won't take as text."""
    if isinstance(value, str):
        if "\0" in value:
            raise PydanticCustomError("nul", "Text must not hold a NUL character")
        if any("\ud800" <= character <= "\udfff" for character in value):
            raise PydanticCustomError("surrogate", "Text must not hold a lone surrogate")
    return value


def _not_blank(value: object) -> object:
    if isinstance(value, str) and not value.strip():
        raise PydanticCustomError("blank", "Text must not be empty")
    return _storable(value)


def _run_id(value: object) -> object:
    if isinstance(value, str) and not RUN_ID.fullmatch(value):
        raise PydanticCustomError("run_id", "Text must be the id of a run")
    return value


Text = Annotated[str, BeforeValidator(_storable)]
Name = Annotated[str, Field(max_length=200), BeforeValidator(_not_blank)]
Words = Annotated[str, Field(max_length=MAX_QUESTION_CHARACTERS), BeforeValidator(_not_blank)]


class RequestBody(BaseModel):
    """Unknown fields are refused: a misspelt `collection` would otherwise search everything."""

    model_config = ConfigDict(
        frozen=True, strict=True, extra="forbid", use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, body: object) -> object:
        if not isinstance(body, dict):
            return body
        optional = {name for name, field in cls.model_fields.items() if not field.is_required()}
        return {k: v for k, v in body.items() if v is not None or k not in optional}


class _Scoped(RequestBody):
    collection: Name | None = None
    """The one collection to search. Without it, all are searched."""

    @property
    def collections(self) -> tuple[str, ...] | None:
        return None if self.collection is None else (self.collection,)


class RunBody(_Scoped):
    topic: Words
    """The question."""
    mode: Name | None = None
    documents_only: bool = False
    """Decline, rather than answer from general knowledge."""
    follows: Annotated[str, BeforeValidator(_run_id)] | None = None
    """The id of the ended run that this question follows, and whose mode and scope it inherits."""


class SearchBody(_Scoped):
    query: Words
    limit: int = Field(5, ge=1, le=100)


class CheckBody(_Scoped):
    answer: Annotated[str, BeforeValidator(_not_blank)]
    """The text to review."""
    question: Text | None = None
    sources: list[Text] | None = None
    """Given, even empty, no collection is searched."""
    use_model: bool = True
    """With false, only the checks by code run."""


class ApprovedBody(RequestBody):
    question: Text
    answer: Text
    collection: Name
    """Whoever can read this collection can be given the answer."""
    author: Annotated[str, Field(max_length=MAX_AUTHOR_CHARACTERS), BeforeValidator(_storable)] = ""
    """The name that it is cited with."""


class ConfigReply(Value):
    provider: str
    endpoint: str | None
    router_enabled: bool
    router_name: str | None
    models: dict[Role, str]
    max_revisions: int


class SearchResult(Value):
    document: str
    title: str
    location: str
    text: str
    url: str | None
    collection: str
    updated: str = ""


class SearchReply(Value):
    results: tuple[SearchResult, ...]


class OpenGap(Value):
    question: str
    count: int


class GapsReply(Value):
    gaps: tuple[OpenGap, ...]


class HealthReply(Value):
    status: str = "ok"


class ErrorReply(Value):
    error: str
