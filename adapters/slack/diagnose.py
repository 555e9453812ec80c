"""Slack's part of `redraft doctor`: each token is tried for real."""

from adapters.slack.api import Api, Identity
from adapters.slack.config import SlackConfig
from adapters.slack.errors import SlackError, token_remedy
from adapters.slack.manifest import ESSENTIAL_SCOPES, SCOPES
from core.diagnosis import Diagnosis


async def diagnose(config: SlackConfig) -> list[Diagnosis]:
    api = Api(config)
    try:
        return [*await _bot_token(api), await _delivery(api, config)]
    finally:
        await api.close()


async def _bot_token(api: Api) -> list[Diagnosis]:
    subject = "Slack bot token"
    try:
        identity = await api.identity()
    except SlackError as error:
        return [_failed(subject, "SLACK_BOT_TOKEN", error)]
    if not identity.bot:
        detail = "SLACK_BOT_TOKEN is a person's token, not a bot's."
        remedy = token_remedy("SLACK_BOT_TOKEN")
        return [Diagnosis(subject=subject, state="broken", detail=detail, remedy=remedy)]
    detail = f"Signed in as @{identity.name} in {identity.team_name}."
    return [Diagnosis(subject=subject, state="ok", detail=detail), _scopes(identity)]


def _scopes(identity: Identity) -> Diagnosis:
    subject = "Slack scopes"
    if identity.scopes is None:
        remedy = "Compare the app's OAuth & Permissions with slack-manifest.yaml."
        detail = "The reply did not list the token's scopes."
        return Diagnosis(subject=subject, state="warning", detail=detail, remedy=remedy)
    missing = [scope for scope in SCOPES if scope not in identity.scopes]
    if not missing:
        return Diagnosis(subject=subject, state="ok", detail=f"All {len(SCOPES)} are granted.")
    return Diagnosis(
        subject=subject,
        state="broken" if set(missing) & set(ESSENTIAL_SCOPES) else "warning",
        detail="Missing " + "; ".join(f"{scope}, to {SCOPES[scope]}" for scope in missing) + ".",
        remedy="Add what is missing under the app's OAuth & Permissions, and reinstall the app.",
    )


async def _delivery(api: Api, config: SlackConfig) -> Diagnosis:
    subject = "Slack events"
    if config.app_token:
        try:
            # No socket is opened: it would take events away from a running `serve`.
            await api.socket_url()
        except SlackError as error:
            return _failed(subject, "SLACK_APP_TOKEN", error)
        return Diagnosis(subject=subject, state="ok", detail="Socket Mode accepts SLACK_APP_TOKEN.")
    if config.signing_secret:
        detail = "Over HTTP at /slack/events. Only a request from Slack can test the secret."
        return Diagnosis(subject=subject, state="ok", detail=detail)
    return Diagnosis(
        subject=subject,
        state="broken",
        detail="Slack has no way to deliver questions.",
        remedy="Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP.",
    )


def _failed(subject: str, setting: str, error: SlackError) -> Diagnosis:
    if error.permanent:
        detail, remedy = f"Slack refused {setting} ({error.code}).", token_remedy(setting)
    else:
        detail, remedy = str(error), "Check the network, and SLACK_API_URL if it is set."
    return Diagnosis(subject=subject, state="broken", detail=detail, remedy=remedy)
