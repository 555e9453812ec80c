"""redraft.toml: channels, sources and a team's own modes."""

import re
import tomllib
from typing import Annotated, Any, Self

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)

from bot.config_channels import SHARED, by_platform, check_entry, combined, defaults_on, platform_of
from bot.config_sources import SourceEntry
from bot.platforms import PLATFORMS
from bot.settings import Settings
from core.checks.registry import CHECKS
from core.desk.staff import CHECK_MODE
from core.errors import SetupError
from core.knowledge.access import Access, Channel
from core.modes.mode import DEFAULT_MODE, Mode, shipped_modes
from core.value import Value

NAME = "redraft.toml"

_TYPED = re.compile(
    r"""
      (?P<kept> "{3}(?:\\.|[^\\])*?"{3,5} | '{3}.*?'{3,5}
              | "(?:\\.|[^"\\\n])*" | '[^'\n]*' | \#[^\n]* )
    | [“„](?P<double>[^“”"\n]*)[”“"] | ‘(?P<single>[^‘'\n]*)’
    | [^\S\r\n] | (?P<unseen>[\u200b\u2060])
    """,
    re.S | re.X,
)


class ConfigFile(Value):
    model_config = ConfigDict(extra="forbid")

    about: Annotated[str, StringConstraints(strip_whitespace=True, max_length=2_000)] = ""
    """A few lines on the team and its product, which every prompt gets."""
    defaults: Annotated[dict[str, Channel], BeforeValidator(by_platform)] = {}
    channels: dict[str, Channel] = {}
    """As written. `access` gives each with the defaults filled in."""
    sources: tuple[SourceEntry, ...] = ()
    modes: dict[str, Mode] = Field(default={}, validate_default=True)

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            return cls.model_validate(tomllib.loads(_TYPED.sub(_as_meant, text)))
        except tomllib.TOMLDecodeError as error:
            hint = " Write a Windows path in 'single quotes'." if "\\" in text else ""
            raise SetupError(f"{NAME} is not valid TOML: {error}.{hint}") from None
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(str(part) for part in first["loc"])
            where = where.replace(f"defaults.{SHARED}.", "defaults.")
            problem = first["msg"].removeprefix("Value error, ").replace("Input should", "should")
            if first["type"] == "extra_forbidden":
                is_misplaced = first["loc"][-1] == "about"
                problem = "belongs above the first table" if is_misplaced else "is not a known key"
                if re.search("token|secret|password|email", str(first["loc"][-1])):
                    problem += ". Credentials belong in the environment"
            raise SetupError(" ".join(filter(None, [f"{NAME}:", where, f"{problem}."]))) from None

    def all_sources(self, settings: Settings) -> list[SourceEntry]:
        own = [SourceEntry(path=str(settings.docs_dir))] if settings.docs_dir else []
        return [*own, *self.sources]

    def access(self, settings: Settings) -> Access:
        return Access(
            platforms=PLATFORMS,
            defaults={name: defaults_on(p, self.defaults) for name, p in PLATFORMS.items()},
            channels={key: self._with_defaults(key) for key in self.channels},
            public_collections=settings.discord_collections,
        )

    def _with_defaults(self, key: str) -> Channel:
        platform = platform_of(key)
        return combined(platform, defaults_on(platform, self.defaults), self.channels[key])

    @field_validator("modes", mode="before")
    @classmethod
    def _over_the_shipped_modes(cls, own: Any) -> Any:
        """A table with a shipped mode's name changes only the keys that it sets."""
        if not isinstance(own, dict) or not all(isinstance(t, dict) for t in own.values()):
            raise ValueError("should hold one table for each mode, such as [modes.haiku]")
        shipped = shipped_modes()
        return {
            name: shipped.get(name, {}) | own.get(name, {}) | {"name": name}
            for name in dict.fromkeys([DEFAULT_MODE, *shipped, *own])
        }

    @model_validator(mode="after")
    def _channels_are_sound(self) -> Self:
        for name, entry in self.defaults.items():
            if name == SHARED:
                check_entry("defaults", entry, PLATFORMS.values(), self.modes)
            else:
                check_entry(f"defaults.{name}", entry, [PLATFORMS[name]], self.modes)
        for key, entry in self.channels.items():
            check_entry(f'channels."{key}"', entry, [platform_of(key)], self.modes)
            if entry.staff_channel and not self._with_defaults(key).staff:
                raise ValueError(f'channels."{key}".staff_channel needs staff, the people to call')
        return self

    @model_validator(mode="after")
    def _modes_are_sound(self) -> Self:
        if CHECK_MODE in self.modes:
            raise ValueError(f'modes.{CHECK_MODE} needs another name: that one is for "Check this"')
        for mode in self.modes.values():
            if unknown := sorted(set(mode.checks) - set(CHECKS)):
                raise ValueError(
                    f"modes.{mode.name}.checks has {unknown[0]}, "
                    f"which is not one of {', '.join(CHECKS)}"
                )
        return self


def _as_meant(match: re.Match[str]) -> str:
    """Text pasted from a page has no-break spaces and curly quotes. Inside a string they stay."""
    if match.lastgroup in ("double", "single"):
        return f'"{match["double"]}"' if match["single"] is None else f"'{match['single']}'"
    return match["kept"] or ("" if match["unseen"] else " ")
