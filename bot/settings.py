"""The flat settings, from the environment or `.env`. docs/settings.md describes each."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import unquote, urlsplit

import platformdirs
from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    model_validator,
)

from core.errors import SetupError
from core.value import Value


def _url_of(*schemes: str) -> AfterValidator:
    def check(url: str) -> str:
        try:
            parts = urlsplit(url)
            is_url = parts.scheme in schemes and bool(parts.hostname) and parts.port != 0
        except ValueError:
            is_url = False
        if not is_url or any(character.isspace() for character in url):
            raise ValueError(f"must be a URL that starts with {':// or '.join(schemes)}://")
        return url

    return AfterValidator(check)


def _header_safe(secret: SecretStr) -> SecretStr:
    if not (secret.get_secret_value().isascii() and secret.get_secret_value().isprintable()):
        raise ValueError("holds a character that no key has, such as a curly quote: paste it again")
    return secret


def _contact(text: str) -> str:
    if not (text.isascii() and text.isprintable()) or len(text) > 200:
        raise ValueError(
            "must be an email address or a URL, in up to 200 ASCII characters on one line"
        )
    return text


def _comma_separated(text: object) -> object:
    return text.replace(",", " ").split() if isinstance(text, str) else text


HttpUrl = Annotated[str, _url_of("http", "https")]
Secret = Annotated[SecretStr, AfterValidator(_header_safe)]
Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
Listed = BeforeValidator(_comma_separated)


class Settings(Value):
    model_config = ConfigDict(
        alias_generator=str.upper, protected_namespaces=(), allow_inf_nan=False
    )

    inference_base_url: HttpUrl | None = Field(default=None, repr=False)
    model_access_key: Secret | None = None
    openai_api_key: Secret | None = None
    openai_base_url: HttpUrl = Field(default="https://api.openai.com/v1", repr=False)
    inference_router_name: str | None = None
    default_model: str | None = None
    writer_model: str | None = None
    reviewer_model: str | None = None
    reviser_model: str | None = None
    fallback_model: str | None = None
    model_temperature: float = Field(default=0.3, ge=0, le=2)
    model_timeout: float = Field(default=60, gt=0)
    model_attempts: int = Field(default=5, ge=1, le=20)
    model_context_window: int | None = Field(default=None, ge=2048)
    local_model: str | None = None
    local_model_threads: int | None = Field(default=None, ge=1)
    semantic_models: bool = True
    embedding_model: str | None = None

    reference_url: HttpUrl | None = Field(default=None, repr=False)
    reference_contact: Annotated[str, AfterValidator(_contact)] | None = None

    max_revisions: int = Field(default=2, ge=0, le=5)
    show_drafts: bool = True

    slack_bot_token: Secret | None = None
    slack_app_token: Secret | None = None
    slack_signing_secret: Secret | None = None
    slack_reply_in_thread: bool = True
    slack_edits_per_minute: float = Field(default=50, gt=0)
    slack_api_url: HttpUrl | None = None

    discord_token: Secret | None = None
    discord_guild_ids: Annotated[frozenset[int], Listed] = frozenset()
    discord_collections: Annotated[tuple[str, ...], Listed] = ()
    discord_api_url: HttpUrl | None = None
    discord_gateway_url: Annotated[str, _url_of("ws", "wss")] | None = None

    confluence_email: Secret | None = None
    confluence_token: Secret | None = None
    notion_token: Secret | None = None
    zendesk_client_id: Secret | None = None
    zendesk_client_secret: Secret | None = None
    google_application_credentials: SecretStr | None = None
    github_token: Secret | None = None

    host: str = "127.0.0.1"
    port: int = Field(default=8080, ge=0, le=65535)
    web_token: Secret | None = None

    data_dir: Folder = Field(default_factory=lambda: platformdirs.user_data_path("redraft"))
    database_url: SecretStr | None = None
    docs_dir: Folder | None = None
    reader_memory_mb: int = Field(default=160, ge=100)
    desk_shows_private: bool = False
    recheck_days: float = Field(default=30, ge=0)
    retention_days: float = Field(default=90, ge=0)

    user_hourly_limit: int = Field(default=60, ge=0)
    daily_token_budget: int = Field(default=0, ge=0)
    max_concurrent_runs: int | None = Field(default=None, ge=1)
    max_queued_runs: int = Field(default=1000, ge=0)
    queue_deadline: float = Field(default=1800, gt=0)
    model_outage_deadline: float = Field(default=60, ge=0)

    log_level: Annotated[
        Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)
    ] = "INFO"

    @classmethod
    def read(cls, variables: Mapping[str, str]) -> Self:
        """An empty value counts as not set. An error never repeats the value: it may be secret."""
        try:
            return cls.model_validate({k: v.strip() for k, v in variables.items() if v.strip()})
        except ValidationError as error:
            first = error.errors()[0]
            problem = first["msg"].removeprefix("Value error, ").replace("Input should", "should")
            name = f"{first['loc'][0]} " if first["loc"] else ""
            raise SetupError(f"{name}{problem}.") from None

    @property
    def is_hosted(self) -> bool:
        return bool(self.inference_base_url or self.openai_api_key)

    @property
    def concurrent_runs(self) -> int:
        """The embedded model writes one reply at a time."""
        return self.max_concurrent_runs or (200 if self.is_hosted else 1)

    @property
    def secrets(self) -> list[str]:
        found = [value.get_secret_value() for _, value in self if isinstance(value, SecretStr)]
        urls = [self.inference_base_url or "", revealed(self.database_url) or ""]
        if written := urlsplit(self.reference_url or "").password:
            found += dict.fromkeys([written, unquote(written)])
        return found + [password for url in urls if (password := _password(url))]

    @model_validator(mode="after")
    def _settings_that_go_together(self) -> Self:
        if self.model_access_key and not self.inference_base_url:
            raise ValueError("MODEL_ACCESS_KEY needs INFERENCE_BASE_URL, the endpoint it is for")
        if self.inference_router_name and not self.is_hosted:
            raise ValueError("INFERENCE_ROUTER_NAME needs INFERENCE_BASE_URL")
        slack_transport = self.slack_app_token or self.slack_signing_secret
        if self.slack_bot_token and not slack_transport:
            raise ValueError(
                "SLACK_BOT_TOKEN needs SLACK_APP_TOKEN (Socket Mode) or SLACK_SIGNING_SECRET (HTTP)"
            )
        if slack_transport and not self.slack_bot_token:
            given = "SLACK_APP_TOKEN" if self.slack_app_token else "SLACK_SIGNING_SECRET"
            raise ValueError(f"{given} needs SLACK_BOT_TOKEN")
        return self


def revealed(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None


def _password(url: str) -> str | None:
    credentials, at, _ = url.partition("://")[2].rpartition("@")
    return credentials.partition(":")[2] if at else None
