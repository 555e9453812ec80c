"""Slack's part of `redraft doctor`: each token is tried for real."""

from adapters.slack.api import Api, Identity
from adapters.slack.config import SlackConfig
from adapters.slack.diagnose_ids import diagnose_ids
from adapters.slack.errors import TOKEN_REMEDIES, SlackError
from adapters.slack.manifest import ESSENTIAL_SCOPES, SCOPES
from core.diagnosis import Diagnosis, Named


async def diagnose(config: SlackConfig, named: Named | None = None) -> list[Diagnosis]:
    api = Api(config)
    try:
        return [*await _bot_token(api, named or Named()), await _delivery(api, config)]
    finally:
        await api.close()


async def _bot_token(api: Api, named: Named) -> list[Diagnosis]:
    subject, setting = "Slack bot token", "SLACK_BOT_TOKEN"
    try:
        identity = await api.identity()
    except SlackError as error:
        return [_failed(subject, setting, error)]
    if not identity.bot:
        fault = f"{setting} is a person's token, not a bot's."
        return [Diagnosis.of(subject, {fault: TOKEN_REMEDIES[setting]})]
    detail = f"Signed in as @{identity.name} in {identity.team_name}."
    ids = await diagnose_ids(api, identity, named)
    return [Diagnosis(subject=subject, state="ok", detail=detail), _scopes(identity), *ids]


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
    remedy = "Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP."
    return Diagnosis.of(subject, {"Slack has no way to deliver questions.": remedy})


def _failed(subject: str, setting: str, error: SlackError) -> Diagnosis:
    refused = {f"Slack refused {setting} ({error.code}).": TOKEN_REMEDIES[setting]}
    unreachable = {str(error): "Check the network, and SLACK_API_URL if it is set."}
    return Diagnosis.of(subject, refused if error.permanent else unreachable)
