"""What the writer replied: a draft, a request, or a draft with a last line about it."""

import re
from typing import Any, Literal

from pydantic import ValidationError, ValidatorFunctionWrapHandler, field_validator

from core.replies import json_objects, repaired
from core.sentences import without_code
from core.value import Value
from core.wording import shortened

MOST_SEARCHES = 4
MOST_PAGES = 3
_MOST_UNANSWERED = 8
_LONGEST_PHRASE = 200
_MOST_OBJECTS = 20

_OPENS = re.compile(r'(?P<fence>```(?:json)?\s*)?(?P<object>\{\s*["\'](?P<key>\w+)["\']\s*:)')
_JSON_ONLY = re.compile(r"(?:```(?:json)?\s*)?\{.*\}\s*(?:```)?", re.DOTALL)
_UNFINISHED = re.compile(r'(?:^|\n)\s*(?:```(?:json)?\s*)?\{\s*(?:"\w*"?)?$')


class Written(Value):
    """core/prompts/writing.py says what each key means."""

    draft: str = ""
    search: tuple[str, ...] = ()
    read: tuple[int, ...] = ()
    decline: str = ""
    ask: str = ""
    general: bool = False
    small_talk: bool = False
    reply: bool = False
    rework: Literal["message", "thread"] | None = None
    disputed: bool = False
    unanswered: tuple[str, ...] = ()
    given: str | None = None
    edit: bool = False
    was_wrong: bool = False

    @field_validator("*", mode="wrap")
    @classmethod
    def _or_left_out(cls, value: object, read: ValidatorFunctionWrapHandler, info: Any) -> object:
        try:
            return read(value)
        except ValidationError:
            return cls.model_fields[info.field_name].default

    @field_validator("search", "unanswered", mode="before")
    @classmethod
    def _phrases(cls, value: object, info: Any) -> list[str]:
        texts = (" ".join(item.split()) for item in _listed(value) if isinstance(item, str))
        phrases = dict.fromkeys(shortened(t, _LONGEST_PHRASE) for t in texts if re.search(r"\w", t))
        return list(phrases)[: MOST_SEARCHES if info.field_name == "search" else _MOST_UNANSWERED]

    @field_validator("read", mode="before")
    @classmethod
    def _numbers(cls, value: object) -> list[int]:
        found = (re.fullmatch(r"\[?(\d{1,4})\]?", str(item)) for item in _listed(value))
        return list(dict.fromkeys(int(number[1]) for number in found if number))


_KEYS = Written.model_fields.keys() - {"draft"}


def read_written(text: str) -> Written:
    """After prose, our JSON ends the reply and has only our keys. Other JSON is the draft's."""
    if _JSON_ONLY.fullmatch(text) and (keys := (table := _merged(text)).keys() & _KEYS):
        draft = next((table[key] for key in ("answer", "draft") if key in table), "")
        return Written(**{key: table[key] for key in keys}, draft=draft)
    for opening in _ours(text):
        rest = text[opening.start("object") :].rstrip("` \n")
        table = _merged(rest)
        is_last = rest.endswith("}") or "}" not in rest
        if table and is_last and table.keys() <= _KEYS:
            return Written(
                **table, draft=text[: opening.start()].rstrip().removesuffix("---").rstrip()
            )
    return Written(draft=text)


def words_so_far(text: str) -> str:
    """Of a reply that is still being written, what people may see."""
    opening = next(iter(_ours(text)), None) or _UNFINISHED.search(text)
    return text[: opening.start()].rstrip() if opening else text


def _merged(text: str) -> dict[str, Any]:
    """Each key may have come in an object of its own."""
    tables = list(json_objects(text)) or repaired(text)
    return {key: value for table in tables for key, value in table.items()}


def _ours(text: str) -> list[re.Match[str]]:
    """In code after some prose, `{"search": …}` may be an example that the answer gives."""
    openings = [o for o in _OPENS.finditer(text) if o["key"].lower() in _KEYS][-_MOST_OBJECTS:]
    prose = without_code(text) if openings else text
    return [
        opening
        for opening in openings
        if prose[opening.start("object")] == "{"
        or (opening["fence"] and (not opening.start() or opening["key"] == "unanswered"))
    ]


def _listed(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [value]
