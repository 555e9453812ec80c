"""What was said in a thread before a question."""

import logging

from adapters.slack import markup
from adapters.slack.api import Api
from adapters.slack.directory import Directory
from adapters.slack.errors import SlackError
from adapters.slack.place import written_at
from core.question import Origin, Turn

log = logging.getLogger(__name__)

_NAMES_SECONDS = 3.0


async def read_history(api: Api, directory: Directory, origin: Origin) -> tuple[Turn, ...]:
    channel, thread, asked = written_at(origin)
    if not thread:
        return ()
    try:
        us = (await api.identity()).user
        said = await api.messages("conversations.replies", channel=channel, ts=thread, latest=asked)
    except SlackError as error:
        log.warning("A Slack thread could not be read: %s", error)
        return ()
    earlier = [
        message
        for message in said
        if float(message["ts"]) < float(asked)
        and message.get("user") != us
        and message.get("subtype") != "tombstone"
    ]
    people = {message["user"] for message in earlier if "user" in message}
    people.update(*(markup.mentioned(markup.displayed(message)) for message in earlier))
    names = await directory.names(people, within=_NAMES_SECONDS)
    turns = (
        Turn(
            speaker="asker" if message.get("user") == origin.user else "other",
            text=markup.plain_text(markup.without_address(markup.displayed(message), us), names),
            name=names.get(message.get("user", "")) or message.get("username", ""),
            user=message.get("user", ""),
            message=message["ts"],
            at=float(message["ts"]),
        )
        for message in earlier
    )
    return tuple(turn for turn in turns if turn.text)
