"""A text of any length in a dialog, whose inputs hold 3,000 characters each."""

from collections.abc import Mapping

from adapters.chat.verbatim import pieces
from adapters.slack.api import Payload
from adapters.slack.layout import plain_text

VALUE = "value"
"""The `action_id` of every input."""

_INPUT_LIMIT = 3000
_PIECE = 2500
"""Leaves room to add to a piece."""


def text_inputs(name: str, label: str, text: str) -> list[Payload]:
    """Slack may trim a value, so the white space before a piece is kept in its `block_id`."""
    cut = list(pieces(text, _PIECE)) or [("", "")]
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
