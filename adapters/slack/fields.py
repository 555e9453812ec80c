"""A text of any length in a dialog, whose inputs hold 3,000 characters each."""

from collections.abc import Iterator, Mapping

from adapters.chat.inline import sendable
from adapters.slack.api import Payload
from adapters.slack.layout import plain_text

VALUE = "value"
"""The `action_id` of every input."""

_INPUT_LIMIT = 3000
_PIECE = 2500
"""Leaves room to add to a piece."""
_MAX_JOINT = 40
"""In hexadecimal, this much of any white space fits a `block_id`."""


def text_inputs(name: str, label: str, text: str) -> list[Payload]:
    """Slack may trim a value, so the white space before a piece is kept in its `block_id`."""
    cut = list(pieces(text))
    return [
        text_input(
            f"{name}:{number}:{joint.encode().hex()}",
            f"{label}, part {number + 1} of {len(cut)}" if len(cut) > 1 else label,
            piece,
            optional=len(cut) > 1,
        )
        for number, (joint, piece) in enumerate(cut)
    ]


def text_input(
    block_id: str, label: str, text: str = "", *, optional: bool, limit: int = _INPUT_LIMIT
) -> Payload:
    element = {
        "type": "plain_text_input",
        "action_id": VALUE,
        "multiline": True,
        "max_length": limit,
    }
    return {
        "type": "input",
        "block_id": block_id,
        "label": plain_text(label),
        "optional": optional,
        "element": element | ({"initial_value": text} if text else {}),
    }


def first_input(name: str) -> str:
    return f"{name}:0:"


def entered(name: str, values: Mapping[str, Payload]) -> str:
    """The pieces of a submitted text, joined as they were cut."""
    found = []
    for block_id, state in values.items():
        if block_id.startswith(f"{name}:") and (piece := state[VALUE].get("value")):
            _, number, joint = block_id.split(":")
            found.append((int(number), bytes.fromhex(joint).decode() + piece))
    return "".join(piece for _, piece in sorted(found)).strip()


def pieces(text: str) -> Iterator[tuple[str, str]]:
    """Each piece with the white space that went before it. At least one."""
    joint, rest = "", sendable(text).strip()
    while (room := _room(rest)) < len(rest):
        cut = _cut(rest, room)
        start, end = len(rest[:cut].rstrip()), len(rest) - len(rest[cut:].lstrip())
        yield joint, rest[:start]
        joint, rest = rest[start:end][:_MAX_JOINT], rest[end:]
    yield joint, rest


def _room(text: str) -> int:
    """An emoji may count as two characters."""
    return len(text[:_PIECE].encode("utf-16-le")[: 2 * _PIECE].decode("utf-16-le", "ignore"))


def _cut(text: str, room: int) -> int:
    found = (text.rfind(joint, room // 2, room) for joint in ("\n\n", "\n", " "))
    return next((position for position in found if position >= 0), room)
