"""redraft.toml's channel entries and their defaults: how they combine, and what they may hold."""

from collections.abc import Collection, Mapping
from typing import Any

from bot.platforms import PLATFORMS
from core.knowledge.access import Channel
from core.platform import Platform

SHARED = "all"
"""The key of the defaults that hold on every platform."""

_NO_WILDCARDS = "What holds for every channel goes in [defaults]"


def by_platform(table: Any) -> Any:
    """Split `[defaults]` into its own keys and its tables, such as `[defaults.slack]`."""
    if not isinstance(table, dict):
        raise ValueError("should be one table, [defaults]")
    shared = {key: value for key, value in table.items() if key not in PLATFORMS}
    return {SHARED: shared} | {key: table[key] for key in table if key in PLATFORMS}


def defaults_on(platform: Platform, defaults: Mapping[str, Channel]) -> Channel:
    """An id in the shared defaults counts only on the platform that it belongs to."""
    shared = defaults.get(SHARED, Channel())
    shared = shared.but(
        staff=tuple(filter(platform.is_id_or_role, shared.staff)),
        staff_channel=shared.staff_channel if platform.is_id(shared.staff_channel or "") else None,
    )
    return combined(platform, shared, defaults.get(platform.name, Channel()))


def combined(platform: Platform, defaults: Channel, own: Channel) -> Channel:
    """Each key that `own` sets replaces the default whole."""
    channel = defaults.but(**{key: getattr(own, key) for key in own.model_fields_set})
    staff = tuple(map(platform.as_staff, channel.staff))
    return channel.but(staff=staff, staff_channel=channel.staff_channel or None)


def platform_of(key: str) -> Platform:
    name, colon, _ = key.partition(":")
    if not colon or name not in PLATFORMS:
        forms = " or ".join(f'"{known}:ID"' for known in PLATFORMS)
        hint = f". {_NO_WILDCARDS}" if "*" in key else ""
        raise ValueError(f'channels."{key}" should be named {forms}{hint}')
    return PLATFORMS[name]


def check_entry(
    where: str, entry: Channel, platforms: Collection[Platform], modes: Collection[str]
) -> None:
    """Raise `ValueError` unless its mode exists, and each id is of one of the `platforms`."""
    for given in (*entry.staff, *filter(None, [entry.staff_channel])):
        if any(platform.is_id_or_role(given) for platform in platforms):
            continue
        if any(other.is_id_or_role(given) for other in PLATFORMS.values()):
            raise ValueError(f"{where} has {given}, an id of the other platform")
        examples = " or ".join(f'"{id}"' for p in platforms for id in p.examples)
        raise ValueError(
            f'{where} has "{given}", which should be an id, such as {examples}, not a name'
        )
    if any(p.as_staff(entry.staff_channel or "").startswith("role:") for p in platforms):
        raise ValueError(f"{where}.staff_channel should be a channel, not a role")
    if entry.mode and entry.mode not in modes:
        raise ValueError(f"{where}.mode should be one of {', '.join(modes)}")
