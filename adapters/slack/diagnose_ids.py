"""`redraft doctor` looks up each Slack channel, person and user group in redraft.toml."""

from adapters.slack.api import Api, Identity, Payload
from adapters.slack.directory import is_member
from adapters.slack.errors import SlackError
from adapters.slack.groups import fetch_groups
from core.diagnosis import Diagnosis, Named, Use
from core.text.wording import counted

_CHECK_ID = "Check its id in redraft.toml."
_ADD_SCOPE = (
    "Paste the current slack-manifest.yaml into the app's App Manifest page, and reinstall the app."
)


async def diagnose_ids(api: Api, identity: Identity, named: Named) -> list[Diagnosis]:
    channels = [await _channel(api, identity, use, id) for use, id in named.channels]
    people = [await _person(api, identity, id) for id in named.staff if ":" not in id]
    groups = [id.removeprefix("role:") for id in named.staff if ":" in id]
    return [*channels, *people, *(await _groups(api, groups) if groups else ())]


async def _channel(api: Api, identity: Identity, use: Use, id: str) -> Diagnosis:
    subject, invite = f"Slack {use} {id}", f"Type /invite @{identity.name} in that channel."
    try:
        info = (await api.read("conversations.info", channel=id))["channel"]
    except SlackError as error:
        if error.code == "channel_not_found":
            detail = "There is no such channel, or it is private and the bot is no member."
            return Diagnosis.of(subject, {detail: f"{_CHECK_ID} {invite}"})
        return _not_looked_up(subject, error)
    name, faults = f"#{info.get('name', id)}", {}
    if info.get("is_archived"):
        faults[f"{name} is archived."] = "Unarchive it, or take it out of redraft.toml."
    elif not (info.get("is_member") or info.get("is_im")):
        faults[f"The bot is no member of {name}, so it can't hear or post there."] = invite
    elif _keeps_us_out(info, identity, in_threads=use != "staff channel"):
        faults[f"The bot may not post in {name}."] = "Add it to the channel's posting permissions."
    detail = f"The bot is a member of {name}, and may post there."
    if use == "help channel":
        kind = "mpim" if info.get("is_mpim") else "groups" if info.get("is_private") else "channels"
        needs = f"Hearing it takes the scope {kind}:history and the event message.{kind}"
        if identity.scopes is not None and f"{kind}:history" not in identity.scopes:
            faults[f"{needs}, and the scope is missing."] = _ADD_SCOPE
        # Slack tells an app's subscriptions only to a configuration token.
        detail += f" {needs}; only the app's Event Subscriptions show whether that event is on."
    if use == "staff channel" and info.get("is_ext_shared") and not faults:
        detail = f"{name} is shared with another company, which will read the calls."
        return Diagnosis(subject=subject, state="warning", detail=detail, remedy=_CHECK_ID)
    return Diagnosis.of(subject, faults, detail)


def _keeps_us_out(info: Payload, identity: Identity, *, in_threads: bool) -> bool:
    """Answers go in threads, which a channel for announcements may leave open."""
    setting = "threads_restricted_to" if in_threads else "posting_restricted_to"
    allowed = (info.get("properties") or {}).get(setting) or {}
    # The type `ra` lets everybody post but guests.
    is_listed = identity.user in allowed.get("user", ()) or "ra" in allowed.get("type", ())
    return bool(info.get("is_read_only") or ("admin" in allowed.get("type", ()) and not is_listed))


async def _person(api: Api, identity: Identity, id: str) -> Diagnosis:
    subject = f"Slack staff {id}"
    try:
        user = (await api.read("users.info", user=id))["user"]
    except SlackError as error:
        if error.code == "user_not_found":
            remedy = f"{_CHECK_ID} A profile's menu has “Copy member ID”."
            return Diagnosis.of(subject, {"Nobody has that id.": remedy})
        return _not_looked_up(subject, error)
    name = user.get("profile", {}).get("real_name") or user.get("name", id)
    if user.get("deleted") or user.get("is_bot"):
        state = "deactivated" if user.get("deleted") else "a bot"
        return Diagnosis.of(subject, {f"{name} is {state}.": "Take the id out of redraft.toml."})
    if not is_member(user, identity.team):
        detail = f"{name} is a guest or from another company, and can approve answers."
        return Diagnosis(subject=subject, state="warning", detail=detail, remedy=_CHECK_ID)
    return Diagnosis(subject=subject, state="ok", detail=f"{name}.")


async def _groups(api: Api, ids: list[str]) -> list[Diagnosis]:
    try:
        groups = await fetch_groups(api)
    except SlackError as error:
        if error.code != "missing_scope":
            return [_not_looked_up(f"Slack staff {id}", error) for id in ids]
        fault = "Nobody in this user group counts as staff, since the app lacks usergroups:read."
        return [Diagnosis.of(f"Slack staff {id}", {fault: _ADD_SCOPE}) for id in ids]
    return [_group(f"Slack staff {id}", groups.get(id)) for id in ids]


def _group(subject: str, group: Payload | None) -> Diagnosis:
    if not group:
        return Diagnosis.of(subject, {"No user group has that id, or it is disabled.": _CHECK_ID})
    members = len(group.get("users", ()))
    detail = f"The user group @{group['handle']} has {counted(members, 'member')}."
    return Diagnosis.of(subject, {} if members else {detail: "Add the staff to it."}, detail)


def _not_looked_up(subject: str, error: SlackError) -> Diagnosis:
    fault = f"It could not be looked up. {error}"
    return Diagnosis.of(subject, {fault: "Fix that, and run doctor again."})
