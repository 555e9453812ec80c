"""Parse the reviewer's reply, tolerating loose formats."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, Literal

import json_repair
from pydantic import ValidationError, field_validator, model_validator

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
_MARKS = re.compile(r"(\d{1,4})\.(\d{1,4})(?:\]? ?[-–] ?\[?(?:\1\.)?(\d{1,4})(?![.\d]))?")
_NO_PROBLEM = re.compile(r"(?:none|null|n/a|no (?:problem|issue|error)s?(?: found)?)?\.?", re.I)
_NAMES_A_PROBLEM = ("problem", "issue", "error", "fault", "contradiction")
_LONGEST_RANGE = 20
_MOST_OBJECTS = 50
_MOST_TO_REPAIR = 8_000


class Objection(Value):
    quote: str = ""
    problem: str = ""
    evidence: str = ""


class Entry(Value):
    """What the reviewer says of one sentence. With nothing set, it has said nothing."""

    marks: tuple[str, ...] = ()
    """Such as "2.3". With a problem, the source's sentences that show it."""
    needs_no_source: bool = False
    problem: str = ""
    is_known: bool = False
    """No source shows the problem, but the reviewer is certain of it."""


class Review(Value):
    """The reviewer model's verdict."""

    decision: Literal["pass", "revise"]
    feedback: str = ""
    findings: tuple[Objection, ...] = ()
    sentences: dict[int, Entry] = {}
    """By their numbers in the draft."""
    disagree: tuple[tuple[str, ...], ...] = ()
    """For each contradiction among the sources, the marks of its sides."""

    @property
    def has_problems(self) -> bool:
        return any(entry.problem for entry in self.sentences.values())

    @model_validator(mode="before")
    @classmethod
    def _a_problem_is_no_pass(cls, table: dict[str, Any]) -> dict[str, Any]:
        entries = _entries(table.get("sentences"))
        objects = any(entry.problem for entry in entries.values())
        return table | {"sentences": entries} | ({"decision": "revise"} if objects else {})

    @field_validator("decision", mode="before")
    @classmethod
    def _any_wording(cls, value: object) -> object:
        word = re.sub(r"[\W_]+", " ", str(value)).strip().lower()
        return "pass" if word in _PASS else "revise" if word in _REVISE else value

    @field_validator("feedback", mode="before")
    @classmethod
    def _any_shape(cls, value: object) -> str:
        return "\n".join(str(item).strip() for item in as_list(value) if item)

    @field_validator("disagree", mode="before")
    @classmethod
    def _as_marks(cls, value: object) -> list[tuple[str, ...]]:
        groups = [_marks(item) for item in (value if isinstance(value, list) else [value])]
        is_one_pair = all(len(group) == 1 for group in groups)
        return [_marks(value)] if is_one_pair else groups

    @field_validator("findings", mode="before")
    @classmethod
    def _only_the_readable(cls, value: object) -> list[dict[str, str]]:
        items = value if isinstance(value, list) else []
        tables = (item if isinstance(item, dict) else {"problem": item} for item in items)
        return [{k.lower(): v for k, v in t.items() if isinstance(v, str)} for t in tables]


def read_review(reply: Reply) -> Review | None:
    """None if it is unreadable. Where there is any doubt, it is not a pass."""
    if whole := list(_reviews(json_objects(reply.text))):
        return next((review for review in whole if review.decision == "revise"), whole[-1])
    for review in _reviews(repaired(reply.text)):
        # Repair would close a reply that broke off, and so turn it into a valid pass.
        is_closed = not reply.cut_off and reply.text.count("}") >= reply.text.count("{")
        if review.decision == "revise" or is_closed:
            # The last entry of a reply that broke off may hold half a mark: "2.1" of "2.13".
            entries = list(review.sentences.items())
            is_partial = reply.cut_off and entries and not entries[-1][1].problem
            return review.but(sentences=dict(entries[:-1])) if is_partial else review
    if refusal := _BARE_REVISE.match(reply.text):
        return Review(decision="revise", feedback=reply.text[refusal.end() :])
    return None if reply.cut_off else _bare_pass(reply.text.strip())


def json_objects(text: str) -> Iterator[dict[str, Any]]:
    """Each well-formed object in a text, with its keys in lower case."""
    decoder = json.JSONDecoder(strict=False, parse_float=str)  # the mark 2.10 is not 2.1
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


def as_list(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _tidy(table: dict[str, Any]) -> dict[str, Any]:
    # JSON can spell half a surrogate pair or a NUL, which can be neither sent nor stored.
    text = json.dumps(table, ensure_ascii=False).encode(errors="replace").decode()
    clean: dict[str, Any] = json.loads(re.sub(r"(?<!\\)\\u0000", "", text))
    return {key.strip().lower(): value for key, value in clean.items()}


def _reviews(tables: Iterable[dict[str, Any]]) -> Iterator[Review]:
    for table in tables:
        with suppress(ValidationError):
            yield Review.model_validate(table)


def _entries(table: object) -> dict[int, Entry]:
    """A list has them in order, and a key such as "2-4" stands for each of those sentences."""
    if isinstance(table, list):
        table = {str(number): value for number, value in enumerate(table, start=1)}
    entries: dict[int, Entry] = {}
    for key, value in table.items() if isinstance(table, dict) else ():
        if numbers := re.fullmatch(r"\D*(\d{1,6})(?: ?[-–] ?(\d{1,6}))?\D*", str(key)):
            covered = range(int(numbers[1]), int(numbers[2] or numbers[1]) + 1)[:_LONGEST_RANGE]
            entries |= dict.fromkeys(covered, _entry(value))
    return entries


def _entry(value: object) -> Entry:
    match value:
        case [str() | dict() as only]:
            return _entry(only)
        case str() if value.strip(" .").lower() == "none":
            return Entry(needs_no_source=True)
        case str() if value.partition(":")[0].strip().lower() in _NAMES_A_PROBLEM:
            return Entry(problem=value.partition(":")[2].strip() or "The reviewer objects to this.")
        case dict():
            fields = {str(key).lower(): field for key, field in value.items()}
            said = (str(fields.pop(name, None) or "").strip() for name in _NAMES_A_PROBLEM)
            problem = " ".join(words for words in said if not _NO_PROBLEM.fullmatch(words))
            by = fields.pop("by", None)
            if fields and not problem:  # what else it says may be an objection
                return Entry()
            return Entry(marks=_marks(by), problem=problem, is_known=by in ("known", ["known"]))
        case list() if problems := [
            e for v in value if type(v) is dict and (e := _entry(v)).problem
        ]:
            return problems[0]
    return Entry(marks=_marks(value))


def _marks(value: object) -> tuple[str, ...]:
    """With ranges spelt out. None if there is prose among them, as in "contradicts 2.3"."""
    marks = []
    for item in as_list(value):
        if not isinstance(item, str) or any(map(str.isalpha, item)):
            return ()
        for source, first, last in _MARKS.findall(item):
            covered = range(int(first), max(int(first), int(last or 0)) + 1)[:_LONGEST_RANGE]
            marks += [f"{source}.{n}" for n in covered]
    return tuple(marks)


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
