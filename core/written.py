"""What the writer replied: a draft, a request, or a draft with a last line about it."""

import json
import re
from collections.abc import Iterator
from typing import Any, Literal

from pydantic import ValidationError, ValidationInfo, ValidatorFunctionWrapHandler, field_validator

from core.replies import as_list, json_objects, repaired
from core.text.editing import replace
from core.text.sentences import Span, without_code
from core.text.wording import shortened, single_spaced
from core.value import Value

MOST_SEARCHES = 4
MOST_PAGES = 3
_MOST_PHRASES = 8
_LONGEST_PHRASE = 200
_MOST_OBJECTS = 20

_OPENS = re.compile(
    r"""(?P<fence>```(?:json)?\s*)?(?P<object>\{\s*(?:["'](?P<key>\w+)["']\s*:|\}\s*(?:```)?\Z))"""
)
_CLOSES = re.compile(r"\s*```")
_ENDS_A_LINE = re.compile(r"[ \t]*(?:\n|\Z)")
_JSON_ONLY = re.compile(r"(?:```(?:json)?\s*)?\{.*\}\s*(?:```)?", re.DOTALL)
_UNFINISHED = re.compile(r'(?:^|\n)[^\S\n]*+(?:```(?:json)?\s*)?\{\s*(?:"\w*"?)?$')


class Written(Value):
    """core/prompts/writing.py says what each key means."""

    draft: str = ""
    has_json: bool = False
    search: tuple[str, ...] | None = None
    read: tuple[int, ...] = ()
    decline: str = ""
    ask: str = ""
    general: bool = False
    small_talk: bool = False
    reply: bool = False
    rework: Literal["message", "thread"] | None = None
    disputed: tuple[str, ...] | None = None
    """Like `was_wrong`, it is empty for a mere `true`."""
    unanswered: tuple[str, ...] = ()
    given: str | None = None
    edit: bool = False
    was_wrong: tuple[str, ...] | None = None

    @field_validator("*", mode="wrap")
    @classmethod
    def _or_left_out(
        cls, value: object, read: ValidatorFunctionWrapHandler, info: ValidationInfo
    ) -> object:
        try:
            return read(value)
        except ValidationError:
            return cls.model_fields[info.field_name or ""].default

    @field_validator("search", "unanswered", "disputed", "was_wrong", mode="before")
    @classmethod
    def _phrases(cls, value: object, info: ValidationInfo) -> object:
        if value in (None, False, "false") or (not value and info.field_name != "search"):
            return cls.model_fields[info.field_name or ""].default
        items = (next(iter(i.values()), "") if isinstance(i, dict) else i for i in as_list(value))
        texts = (single_spaced(item) for item in items if isinstance(item, str))
        phrases = dict.fromkeys(shortened(t, _LONGEST_PHRASE) for t in texts if re.search(r"\w", t))
        return list(phrases)[: MOST_SEARCHES if info.field_name == "search" else _MOST_PHRASES]

    @field_validator("read", mode="before")
    @classmethod
    def _numbers(cls, value: object) -> list[int]:
        found = (re.fullmatch(r"\[?(\d{1,4})\]?", str(item)) for item in as_list(value))
        return list(dict.fromkeys(int(number[1]) for number in found if number))


_KEYS = Written.model_fields.keys() - {"draft", "has_json"}
_SURELY_OURS = {"unanswered", "was_wrong", "given"}


def read_written(text: str) -> Written:
    """Our JSON is taken out of the draft wherever it stands. Other JSON is the draft's own."""
    if _JSON_ONLY.fullmatch(text):
        tables = list(json_objects(text)) or repaired(text)
        table = {key: value for each in tables for key, value in each.items()}
        if table.keys() & _KEYS:
            inside = (table.get(key) for key in ("answer", "draft", "reply"))
            draft = next((each for each in inside if isinstance(each, str) and " " in each), "")
            return _written(draft, table)
    if not (found := dict(_ours(text))):
        return Written(draft=text)
    draft = replace(text, dict.fromkeys(found, "")).strip().removesuffix("---").rstrip()
    return _written(draft, {key: value for each in found.values() for key, value in each.items()})


def words_so_far(text: str) -> str:
    """Of a reply that is still being written, what people may see."""
    if "{" not in text:
        return text
    openings = (o for o in _OPENS.finditer(text) if (o["key"] or "").lower() in _KEYS)
    opening = next(openings, None) or _UNFINISHED.search(text)
    return text[: opening.start()].rstrip() if opening else text


def _written(draft: str, table: dict[str, Any]) -> Written:
    return Written(**{key: table[key] for key in table.keys() & _KEYS}, draft=draft, has_json=True)


def _ours(text: str) -> Iterator[tuple[Span, dict[str, Any]]]:
    """An object with our keys that ends a line. After a colon, it is an example of the answer's."""
    openings = [o for o in _OPENS.finditer(text) if (o["key"] or "given").lower() in _KEYS]
    prose, done = without_code(text) if openings else text, 0
    for opening in openings[-_MOST_OBJECTS:]:
        start, (end, table) = opening.start(), _object_at(text, opening.start("object"))
        closing = _CLOSES.match(text, end) if opening["fence"] else None
        end = closing.end() if closing else end
        is_bare = prose[opening.start("object")] == "{"
        is_apart = (is_bare or closing or (opening["fence"] and end == len(text))) and start >= done
        is_example = text[:start].rstrip().endswith(":") and not is_bare
        is_ours = table.keys() & _SURELY_OURS or (table.keys() <= _KEYS and not is_example)
        is_blank = not table and not text[:start].rstrip(" ").endswith("\n")
        if is_apart and is_ours and not is_blank and (after := _ENDS_A_LINE.match(text, end)):
            done = after.end()
            yield (start, done), table


def _object_at(text: str, start: int) -> tuple[int, dict[str, Any]]:
    """Where it ends, and its keys. One that is broken is taken to fill the rest of its line."""
    try:
        _, end = json.JSONDecoder(strict=False).raw_decode(text, start)
    except (ValueError, RecursionError):
        end = start + len(text[start:].partition("\n")[0]) if "}" in text[start:] else len(text)
        return end, next(iter(repaired(text[start:end])), {})
    return end, next(json_objects(text[start:end]), {})
