"""Which of the user groups that are staff a person belongs to. No event or click says so."""

import logging
from collections.abc import Callable, Set

from adapters.chat.lookups import Lookups
from adapters.slack.api import Api, Payload
from adapters.slack.errors import SlackError
from core.question import Origin

log = logging.getLogger(__name__)

_FRESH_SECONDS = 60.0
_WAIT_SECONDS, _FIRST_WAIT_SECONDS = 0.7, 2.0
"""Of the three that Slack waits for an acknowledgement."""
_LIST = "the user groups"


async def fetch_groups(api: Api) -> dict[str, Payload]:
    """The groups that aren't disabled, by id, each with its `users`."""
    reply = await api.read("usergroups.list", include_users="true")
    return {group["id"]: group for group in reply["usergroups"]}


class StaffGroups:
    def __init__(self, api: Api, named: Callable[[], Set[str]]) -> None:
        """`named` gives the groups in redraft.toml. Without any, Slack is never asked."""
        self._api = api
        self._named = named
        self._members: dict[str, frozenset[str]] = {}
        self.lookups = Lookups(self._refresh, seconds=_FRESH_SECONDS)

    async def with_roles(self, origin: Origin) -> Origin:
        """While Slack is slow or down, the last list stays in use."""
        if self._named():
            within = _WAIT_SECONDS if self._members else _FIRST_WAIT_SECONDS
            await self.lookups.some([_LIST], within=within)
        return origin.but(
            roles=tuple(g for g, users in self._members.items() if origin.user in users)
        )

    async def _refresh(self, _: str) -> bool:
        try:
            groups = await fetch_groups(self._api)
        except SlackError as error:
            if not error.permanent:
                raise
            log.warning("No user group counts as staff. %s", error)
            groups = {}
        named = sorted(self._named() & groups.keys())
        self._members = {id: frozenset(groups[id].get("users", ())) for id in named}
        return True
