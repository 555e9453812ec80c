"""What was said in a thread before a question."""

import logging

from adapters.slack import markup
from adapters.slack.api import Api, Payload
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
        replies = api.messages("conversations.replies", channel=channel, ts=thread, latest=asked)
        # Keyed by `ts`, since the parent comes again on every page.
        thread_messages = {message["ts"]: message async for message in replies}
    except SlackError as error:
        log.warning("A Slack thread could not be read: %s", error)
        return ()
    earlier = [
        message
        for ts, message in thread_messages.items()
        if float(ts) < float(asked)
        and message.get("user") != us
        and message.get("subtype") != "tombstone"
    ]
    people = {message["user"] for message in earlier if "user" in message}
    people.update(*(markup.mentioned(markup.displayed(message)) for message in earlier))
    names = await directory.names(people, within=_NAMES_SECONDS)
    turns = (_turn(message, names, asker=origin.user, us=us) for message in earlier)
    return tuple(turn for turn in turns if turn.text)


def _turn(message: Payload, names: dict[str, str], *, asker: str, us: str) -> Turn:
    user = message.get("user", "")
    return Turn(
        speaker="asker" if user == asker else "other",
        text=markup.plain_text(markup.without_address(markup.displayed(message), us), names),
        name=names.get(user) or message.get("username", ""),
        user=user,
        message=message["ts"],
        at=float(message["ts"]),
    )
