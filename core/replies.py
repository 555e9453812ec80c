"""Read what the reviewer replies, with latitude."""

import json
import re
from collections.abc import Iterator
from typing import Any, Literal

import json_repair
from pydantic import ValidationError, field_validator

from core.model import Reply
from core.value import Value

_PASS = {"pass", "passed", "approve", "approved", "accept", "accepted"}
_REVISE = {"revise", "fail", "failed", "reject", "rejected", "not approved", "needs revision"}
_BARE_PASS = re.compile(
    r"[\W_]*(?:(?:decision|verdict)[\W_]+)?(?:approved|pass)[*_`\"' ]*(?:$|[.!\n:—–-])", re.I
)
_BARE_REVISE = re.compile(
    r"[\W_]*(?:(?:decision|verdict)[\W_]+)?(?:not[\W_]+approved|revise)\b[\s*_:.!—–-]*", re.I
)
_RESERVATION = re.compile(
    r"\?|n['’]t\b|\b(?:but|however|no|not|never|false|once|after|if|unless|except|revise"
    r"|(?:al)?though|wrong|incorrect|errors?|missing|remains?)\b",
    re.I,
)
_NO_FAULT = re.compile(
    r"\bno (?:\w+ )?(?:issue|error|problem|change|revision|correction|mistake|concern|fault)s?\b",
    re.I,
)
_MOST_OBJECTS = 50
_MOST_TO_REPAIR = 8_000


class Objection(Value):
    quote: str = ""
    problem: str = ""
    evidence: str = ""


class Review(Value):
    """The reviewer model's verdict."""

    decision: Literal["pass", "revise"]
    feedback: str = ""
    findings: tuple[Objection, ...] = ()

    @field_validator("decision", mode="before")
    @classmethod
    def _any_wording(cls, value: object) -> object:
        word = re.sub(r"[\W_]+", " ", str(value)).strip().lower()
        return "pass" if word in _PASS else "revise" if word in _REVISE else value

    @field_validator("feedback", mode="before")
    @classmethod
    def _any_shape(cls, value: object) -> str:
        items = value if isinstance(value, list) else [value]
        return "\n".join(str(item).strip() for item in items if item)

    @field_validator("findings", mode="before")
    @classmethod
    def _only_the_readable(cls, value: object) -> list[dict[str, str]]:
        items = value if isinstance(value, list) else []
        tables = (item if isinstance(item, dict) else {"problem": item} for item in items)
        return [{k.lower(): v for k, v in t.items() if isinstance(v, str)} for t in tables]


def read_review(reply: Reply) -> Review | None:
    """None if it is unreadable. Where there is any doubt, it is not a pass."""
    whole = list(_reviews(json_objects(reply.text)))
    if whole:
        return next((review for review in whole if review.decision == "revise"), whole[-1])
    for review in _reviews(repaired(reply.text)):
        # Repair would close a reply that broke off, and so turn it into a valid pass.
        if review.decision == "revise" or (not reply.cut_off and _is_closed(reply.text)):
            return review
    if refusal := _BARE_REVISE.match(reply.text):
        return Review(decision="revise", feedback=reply.text[refusal.end() :])
    return None if reply.cut_off else _bare_pass(reply.text.strip())


def json_objects(text: str) -> Iterator[dict[str, Any]]:
    """Each well-formed object in a text, with its keys in lower case."""
    decoder = json.JSONDecoder(strict=False)
    position = 0
    for _ in range(_MOST_OBJECTS):
        if (start := text.find("{", position)) < 0:
            return
        try:
            table, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            position = start + 1
        else:
            yield _tidy(table)


def repaired(text: str) -> list[dict[str, Any]]:
    if "{" not in text or len(text) > _MOST_TO_REPAIR:
        return []
    try:
        table = json_repair.loads(text[text.index("{") :])
    except (ValueError, RecursionError):
        return []
    return [_tidy(table)] if isinstance(table, dict) else []


def _tidy(table: dict[str, Any]) -> dict[str, Any]:
    # JSON can spell half a surrogate pair or a NUL, which can be neither sent nor stored.
    text = json.dumps(table, ensure_ascii=False).encode(errors="replace").decode()
    clean: dict[str, Any] = json.loads(re.sub(r"(?<!\\)\\u0000", "", text))
    return {key.strip().lower(): value for key, value in clean.items()}


def _reviews(tables: Iterator[dict[str, Any]] | list[dict[str, Any]]) -> Iterator[Review]:
    for table in tables:
        try:
            yield Review.model_validate(table)
        except ValidationError:
            continue


def _is_closed(text: str) -> bool:
    return text.count("}") >= text.count("{")


def _bare_pass(text: str) -> Review | None:
    before, _, last_line = text.rpartition("\n")
    if opening := _BARE_PASS.match(text):
        rest = text[opening.end() :]
    elif (closing := _BARE_PASS.match(last_line)) and closing.end() == len(last_line):
        rest = before
    else:
        return None
    if _RESERVATION.search(_NO_FAULT.sub("", rest)):
        return None
    return Review(decision="pass", feedback=rest.strip(" \n*_`"))
