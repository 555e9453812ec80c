"""Who pressed a button or chose a shortcut, and on which message."""

from adapters.slack.api import Payload
from adapters.slack.directory import Directory
from adapters.slack.notices import Notices
from adapters.slack.place import message_origin
from core.question import Origin

_LOOKUP_SECONDS = 0.5


class Clicks:
    def __init__(self, directory: Directory, notices: Notices) -> None:
        self._directory = directory
        self._notices = notices

    async def origin(self, interaction: Payload) -> Origin:
        channel, message = interaction["channel"], interaction["message"]
        private = await self._directory.is_private(
            channel["id"], name=channel.get("name"), within=_LOOKUP_SECONDS
        )
        origin = message_origin(
            channel["id"],
            message["ts"],
            user=interaction["user"]["id"],
            parent=message.get("thread_ts"),
        ).but(private=private)
        self._notices.remember(origin, interaction.get("response_url"))
        return origin


def clicked_run(click: Payload) -> str:
    return str(click["actions"][0]["value"])
