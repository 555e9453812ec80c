"""The fake Slack's modals, with the limits of Slack's reference, and a person's typing."""

import json
import time
import uuid

from tests.fakes.slack_faults import require

_INVALID = "invalid_arguments"


def _length(text):
    return len(text.encode("utf-16-le")) // 2


def _check_text(text, limit):
    require(text["type"] == "plain_text" and 0 < _length(text["text"]) <= limit, _INVALID)


def _check_input(block):
    _check_text(block["label"], 2000)
    element = block["element"]
    if element["type"] == "plain_text_input":
        limit = element.get("max_length", 3000)
        require(_length(element.get("initial_value", "")) <= limit <= 3000, _INVALID)
        return
    options = element["options"]
    require(element["type"] == "static_select" and 0 < len(options) <= 100, _INVALID)
    require(element["initial_option"] in options, _INVALID)
    for option in options:
        _check_text(option["text"], 75)
        require(0 < len(option["value"]) <= 150, _INVALID)


def _check(view):
    require(len(json.dumps(view, ensure_ascii=False).encode()) <= 250_000, "view_too_large")
    require(view["type"] == "modal" and len(view["blocks"]) <= 100, _INVALID)
    require(len(view.get("private_metadata", "")) <= 3000, _INVALID)
    for part in {"title"} | ({"close", "submit"} & view.keys()):
        _check_text(view[part], 24)
    ids = [block["block_id"] for block in view["blocks"] if "block_id" in block]
    require(len(ids) == len(set(ids)) and all(len(id) <= 255 for id in ids), _INVALID)
    for block in view["blocks"]:
        if block["type"] == "input":
            require("submit" in view, _INVALID)
            _check_input(block)
        else:
            _check_text(block["text"], 3000)


class Modal:
    def __init__(self, user, view):
        self.id, self.user, self.is_open = f"V{uuid.uuid4().hex}", user, True
        self.show(view)

    def show(self, view):
        self.view, self.errors = view, {}
        self._inputs = {b["label"]["text"]: b for b in view["blocks"] if b["type"] == "input"}
        self.fields = {
            label: element["initial_option"]["text"]["text"]
            if "options" in (element := block["element"])
            else element.get("initial_value", "")
            for label, block in self._inputs.items()
        }
        """By label: what is typed or chosen. A test changes it as a person would."""

    @property
    def shown(self):
        return "\n".join(b["text"]["text"] for b in self.view["blocks"] if b["type"] == "section")

    def submitted(self):
        """Slack's client submits nothing that breaks an input's own rules."""
        assert self.is_open
        assert self.fields.keys() == self._inputs.keys()
        values = {}
        for label, block in reversed(self._inputs.items()):
            element, typed = block["element"], self.fields[label]
            assert typed or block.get("optional"), f"{label} is required"
            if "options" in element:
                [option] = [o for o in element["options"] if o["text"]["text"] == typed]
                state = {"selected_option": option}
            else:
                assert _length(typed) <= element.get("max_length", 3000), f"{label} is too long"
                state = {"value": typed.strip() or None}
            values[block["block_id"]] = {element["action_id"]: {"type": element["type"]} | state}
        return self.view | {"id": self.id, "state": {"values": values}}

    def respond(self, ack):
        if not ack:
            self.errors = {None: "We had some trouble connecting. Try again?"}
        elif not ack.body:
            self.is_open = False
        else:
            assert ack.body["response_action"] == "errors"
            labels = {block["block_id"]: label for label, block in self._inputs.items()}
            self.errors = {labels[id]: error for id, error in ack.body["errors"].items()}


class Modals:
    def __init__(self):
        self.trigger_seconds = 3.0
        self._triggers = {}
        self._open = {}

    def trigger(self, user):
        """It serves once. Whoever clicks in a channel has closed their modal."""
        self._open.pop(user, None)
        id = uuid.uuid4().hex
        self._triggers[id] = (user, time.monotonic())
        return id

    def of(self, user):
        modal = self._open.get(user)
        return modal if modal and modal.is_open else None

    def open(self, trigger, view):
        require(trigger in self._triggers, "exchanged_trigger_id")
        user, issued = self._triggers.pop(trigger)
        require(time.monotonic() - issued < self.trigger_seconds, "expired_trigger_id")
        _check(view)
        self._open[user] = Modal(user, view)
        return self._open[user]

    def update(self, id, view):
        found = [modal for modal in self._open.values() if modal.id == id and modal.is_open]
        require(found, "not_found")
        _check(view)
        found[0].show(view)
