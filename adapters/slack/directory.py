"""People's names, whether they belong to the workspace, and what kind of place they are in."""

import asyncio
import contextlib
import logging
from collections.abc import Iterable

from cachetools import LRUCache

from adapters.chat.lookups import NAME_SECONDS, Lookups
from adapters.slack import markup
from adapters.slack.api import Api, Payload, next_cursor
from adapters.slack.errors import SlackError
from adapters.slack.place import is_dm
from core.question import Audience, Origin

log = logging.getLogger(__name__)

_OUTSIDER = ("is_restricted", "is_ultra_restricted", "is_stranger", "deleted")
_SHARED = ("is_ext_shared", "is_pending_ext_shared")
_UNWRITABLE = ("is_archived", "is_read_only")
_MOST_READERS = 1000


class Directory:
    def __init__(self, api: Api) -> None:
        self._api = api
        self.lookups = Lookups(self._fetch, seconds=NAME_SECONDS)
        self._group_dms: LRUCache[str, bool] = LRUCache(maxsize=4096)

    async def names(self, ids: Iterable[str], *, within: float) -> dict[str, str]:
        """The names of people and channels that can be had in `within` seconds."""
        found = await self.lookups.some(ids, within=within)
        return {id: name for id, info in found.items() if (name := _name(id, info))}

    async def plain_text(self, text: str, *, within: float) -> str:
        return markup.plain_text(text, await self.names(markup.mentioned(text), within=within))

    async def is_private(
        self, channel: str, *, kind: str | None = None, name: str | None = None, within: float
    ) -> bool:
        """Whether it is a DM or a group DM. If that can't be told in time, it counts as one.

        A group DM's id looks like a channel's. A message event gives the `kind`, a click or a
        command the `name`, and `app_mention` neither.
        """
        if is_dm(channel):
            return True
        if kind:
            self._group_dms[channel] = kind == "mpim"
        elif name and name != "privategroup":
            return name.startswith("mpdm-") or name == "directmessage"
        elif self._group_dms.get(channel) is None:
            with contextlib.suppress(TimeoutError, SlackError):
                await asyncio.wait_for(self.lookups.fresh(channel), within)
        return self._group_dms.get(channel) is not False

    async def audience(self, origin: Origin) -> Audience:
        """Never cached: a member can become a guest, and a channel can be shared, at any time."""
        team = (await self._api.identity()).team
        user = await self.lookups.fresh(origin.user)
        if not is_member(user, team) or origin.shared:
            return "external"
        if origin.shared is False or is_dm(origin.channel):
            return "member"
        channel = await self.lookups.fresh(origin.channel)
        # A conversation that Slack hides from us may have anybody in it.
        return "member" if channel and not any(map(channel.get, _SHARED)) else "external"

    async def is_internal(self, channel: str, *, within: float) -> bool:
        """Whether we can post in a channel that only full members read. In doubt, it is not."""
        if is_dm(channel):
            return False
        try:
            async with asyncio.timeout(within):
                info = (await self._api.read("conversations.info", channel=channel))["channel"]
                if not info.get("is_member") or any(map(info.get, _SHARED + _UNWRITABLE)):
                    return False
                return await self._has_only_members(channel)
        except (SlackError, TimeoutError) as error:
            log.warning("Could not tell who reads %s: %s", channel, str(error) or "Slack is slow.")
            return False

    async def _has_only_members(self, channel: str) -> bool:
        """No flag marks a channel with guests. A `users.info` for each reader would use up the
        allowance that `audience` depends on, so this goes through the workspace's list."""
        team = (await self._api.identity()).team
        readers = await self._api.read(
            "conversations.members", channel=channel, limit=_MOST_READERS
        )
        if next_cursor(readers):
            return False
        unchecked = set(readers["members"])
        async for page in self._api.pages("users.list"):
            found = [user for user in page["members"] if user["id"] in unchecked]
            if not all(user.get("deleted") or is_member(user, team) for user in found):
                return False
            unchecked -= {user["id"] for user in found}
            if not unchecked:
                return True
        return False

    async def _fetch(self, id: str) -> Payload:
        """A person or a conversation. Empty if Slack knows none."""
        try:
            if id.startswith(("U", "W")):
                return dict((await self._api.read("users.info", user=id))["user"])
            info = dict((await self._api.read("conversations.info", channel=id))["channel"])
        except SlackError as error:
            if error.code in ("user_not_found", "channel_not_found"):
                return {}
            raise
        self._group_dms[id] = bool(info.get("is_mpim"))
        return info


def _name(id: str, info: Payload) -> str:
    if "profile" in info:
        profile = info["profile"]
        return str(profile.get("display_name") or profile.get("real_name") or info.get("name", id))
    # A group DM's name lists its members.
    return f"#{info['name']}" if info.get("name") and not info.get("is_mpim") else ""


def is_member(user: Payload, team: str) -> bool:
    # On Enterprise Grid, `team_id` is only one of the workspaces that a person belongs to.
    teams = {user.get("team_id"), *(user.get("enterprise_user") or {}).get("teams", ())}
    return team in teams and not any(user.get(flag) for flag in _OUTSIDER)
