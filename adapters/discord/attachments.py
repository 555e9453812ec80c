"""Downloads a question's files. Their URLs are signed and expire, so none is stored."""

import contextlib

import discord
from cachetools import LRUCache

from adapters.discord import contents
from adapters.discord.place import is_chosen, written_at
from core.errors import DeliveryError
from core.question import File, Origin

_HIDDEN = "it was removed, or Discord hides it from me without the Message Content intent"


class Attachments:
    def __init__(self) -> None:
        self._given: LRUCache[str, discord.Attachment] = LRUCache(maxsize=4096)

    def remember(self, message: discord.Message) -> None:
        """Without the message-content intent, only a menu's interaction shows a message's files."""
        for attachment in contents.attachments(message):
            self._given[str(attachment.id)] = attachment

    async def download(
        self, client: discord.Client, origin: Origin, file: File, *, max_bytes: int
    ) -> bytes:
        if file.size > max_bytes:
            raise DeliveryError(f"it is larger than {max_bytes:,} bytes", permanent=True)
        # Not `attachment.read`: the gateway session that it came with may have been closed.
        if given := self._given.get(file.id):
            with contextlib.suppress(discord.Forbidden, discord.NotFound):  # the URL has expired
                return await client.http.get_from_cdn(given.url)
        return await client.http.get_from_cdn((await _look_up(client, origin, file)).url)


async def _look_up(client: discord.Client, origin: Origin, file: File) -> discord.Attachment:
    place, message_id = written_at(origin)
    channel_id, message_id = (
        map(int, file.holder.split("/")) if file.holder else (place.id, message_id)
    )
    try:
        message = await client.get_partial_messageable(channel_id).fetch_message(message_id)
    except discord.Forbidden:
        where = "in the message's channel" if is_chosen(origin) else "here"
        reason = f"I need the Read Message History permission {where}"
        raise DeliveryError(reason, permanent=True) from None
    if attachment := discord.utils.get(contents.attachments(message), id=int(file.id)):
        return attachment
    reason = _HIDDEN if is_chosen(origin) else "it was removed from the message"
    raise DeliveryError(reason, permanent=True)
