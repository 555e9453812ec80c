"""A modal: what Discord accepts from a bot, and what its client lets a person send back."""

from tests.fakes.discord_rules import check_form

SELECT, TEXT_INPUT, TEXT_DISPLAY, LABEL = 3, 4, 10, 18


def _check_lengths(described, **limits):
    """Each of these that is given has from one character up to its limit."""
    given = {key: described[key] for key in limits if described.get(key) is not None}
    check_form(all(1 <= len(text) <= limits[key] for key, text in given.items()))


def _check_field(field):
    _check_lengths(field, custom_id=100)
    if field["type"] == TEXT_INPUT:
        check_form(not field.get("label") and field.get("max_length", 4000) <= 4000)
        _check_lengths(field, value=field.get("max_length", 4000), placeholder=100)
    else:
        options = field["options"]
        check_form(field["type"] == SELECT and not field.get("disabled"))
        check_form(1 <= len({option["value"] for option in options}) == len(options) <= 25)
        for option in options:
            _check_lengths(option, label=100, value=100, description=100)


class Modal:
    def __init__(self, data):
        self.custom_id, self.parts = data["custom_id"], data["components"]
        _check_lengths(data, custom_id=100, title=45)
        check_form(1 <= len(self.parts) <= 5)
        for part in self.parts:
            check_form(part["type"] in (LABEL, TEXT_DISPLAY))
            _check_lengths(part, label=45, description=100, content=4000)
        self.fields = {p["label"]: p["component"] for p in self.parts if p["type"] == LABEL}
        for field in self.fields.values():
            _check_field(field)
        check_form(len({field["custom_id"] for field in self.fields.values()}) == len(self.fields))

    @property
    def text(self):
        return "\n".join(part["content"] for part in self.parts if part["type"] == TEXT_DISPLAY)

    def __getitem__(self, label):
        """What a field holds when the modal opens."""
        field = self.fields[label]
        chosen = (option["label"] for option in field.get("options", ()) if option.get("default"))
        return field.get("value") or next(chosen, "")

    def filled_in(self, changes):
        assert changes.keys() <= self.fields.keys()
        parts = [
            {"type": LABEL, "component": self._sent(part["label"], changes)}
            if part["type"] == LABEL
            else {"type": TEXT_DISPLAY}
            for part in self.parts
        ]
        return {"custom_id": self.custom_id, "components": parts}

    def _sent(self, label, changes):
        field, value = self.fields[label], changes.get(label, self[label])
        sent = {"type": field["type"], "custom_id": field["custom_id"]}
        assert value or not field.get("required", True), f"{label} is required"
        if field["type"] == SELECT:
            return sent | {"values": [{o["label"]: o["value"] for o in field["options"]}[value]]}
        assert len(value) <= field.get("max_length", 4000), f"{label} takes no more"
        return sent | {"value": value.strip()}
