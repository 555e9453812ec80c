"""The parts of a JSON schema for a reply."""

from typing import Any


def text_of(limit: int | None = None) -> dict[str, Any]:
    return {"type": "string"} | ({"maxLength": limit} if limit else {})


def one_of(*words: str) -> dict[str, Any]:
    return {"type": "string", "enum": list(words)}


def object_of(**properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
