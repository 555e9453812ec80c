"""What was said in a thread before a question."""

import asyncio

from adapters.slack import files, markup
from adapters.slack.api import Api
from adapters.slack.blocks import written
from adapters.slack.directory import Directory
from adapters.slack.errors import THREAD_GONE, SlackError
from adapters.slack.place import written_at
from core.question import Origin, Turn

_LOOKUP_SECONDS = 3.0


async def read_history(api: Api, directory: Directory, origin: Origin) -> tuple[Turn, ...]:
    channel, thread, asked = written_at(origin)
    if not thread:
        return ()
    try:
        us = (await api.identity()).user
        said = await api.messages("conversations.replies", channel=channel, ts=thread, latest=asked)
    except SlackError as error:
        if error.code in THREAD_GONE:
            return ()
        raise
    earlier = [
        message
        for message in said
        if float(message["ts"]) < float(asked)
        and message.get("user") != us
        and message.get("subtype") != "tombstone"
    ]
    people = {message["user"] for message in earlier if "user" in message}
    people.update(*(markup.mentioned(written(message)) for message in earlier))
    names = await directory.names(people, within=_LOOKUP_SECONDS)
    attached = await asyncio.gather(
        *(files.attached(api, m, within=_LOOKUP_SECONDS) for m in earlier)
    )
    turns = (
        Turn(
            speaker="asker" if message.get("user") == origin.user else "other",
            text=markup.plain_text(markup.without_address(written(message), us), names),
            name=names.get(message.get("user", "")) or message.get("username", ""),
            user=message.get("user", ""),
            message=message["ts"],
            at=float(message["ts"]),
            files=its_files,
        )
        for message, its_files in zip(earlier, attached, strict=True)
    )
    return tuple(turn for turn in turns if turn.text or turn.files)
