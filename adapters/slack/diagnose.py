"""Slack's part of `redraft doctor`: each token is tried for real."""

from collections.abc import Sequence

from adapters.slack.api import Api, Identity
from adapters.slack.config import SlackConfig
from adapters.slack.errors import SlackError, token_remedy
from adapters.slack.manifest import ESSENTIAL_SCOPES, SCOPES
from core.diagnosis import Diagnosis


async def diagnose(config: SlackConfig, *, help_channels: Sequence[str] = ()) -> list[Diagnosis]:
    """`help_channels` are the ids of the channels that are answered without a mention."""
    api = Api(config)
    try:
        return [*await _bot_token(api, help_channels), await _delivery(api, config)]
    finally:
        await api.close()


async def _bot_token(api: Api, help_channels: Sequence[str]) -> list[Diagnosis]:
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
    channels = [await _help_channel(api, identity, channel) for channel in help_channels]
    return [Diagnosis(subject=subject, state="ok", detail=detail), _scopes(identity), *channels]


async def _help_channel(api: Api, identity: Identity, channel: str) -> Diagnosis:
    subject = f"Slack help channel {channel}"
    invite = f"Type /invite @{identity.name} in that channel."

    def broken(detail: str, remedy: str) -> Diagnosis:
        return Diagnosis(subject=subject, state="broken", detail=detail, remedy=remedy)

    try:
        info = (await api.read("conversations.info", channel=channel))["channel"]
    except SlackError as error:
        if error.code == "channel_not_found":
            detail = "There is no such channel, or it is private and the bot is no member."
            return broken(detail, f"Check its id in redraft.toml. {invite}")
        return broken(f"It could not be looked up. {error}", "Fix that, and run doctor again.")
    if info.get("is_archived"):
        return broken("It is archived.", "Unarchive it, or take it out of redraft.toml.")
    kind = "mpim" if info.get("is_mpim") else "groups" if info.get("is_private") else "channels"
    scope, event = f"{kind}:history", f"message.{kind}"
    faults = {}
    if identity.scopes is not None and scope not in identity.scopes:
        faults[f"Hearing it takes the scope {scope}, which is missing, and the event {event}."] = (
            "Add both, under OAuth & Permissions and Event Subscriptions, and reinstall the app."
        )
    if not info.get("is_member"):
        faults["The bot is no member, so it hears nothing there."] = invite
    if faults:
        return broken(" ".join(faults), " ".join(faults.values()))
    # Slack tells an app's subscriptions only to a configuration token.
    detail = (
        f"The bot is a member. Hearing it takes the scope {scope} and the event {event}; "
        "only the app's Event Subscriptions show whether that event is on."
    )
    return Diagnosis(subject=subject, state="ok", detail=detail)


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
