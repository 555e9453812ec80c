"""The messages that follow an answer: its further parts, its review, and a call for a person."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import discord

from adapters.discord import conversations, wording, writing
from adapters.discord.failures import NO_THREAD_HERE, forbids_thread
from adapters.discord.layout import Page, bare_call, sequel_kind
from adapters.discord.permissions import NEEDED
from adapters.discord.place import Place


@dataclass(frozen=True)
class Sequels:
    """Each is known by its `channel/message` ids."""

    client: discord.Client
    place: Place
    """Where the answer is."""
    answer_id: int
    thread_name: str

    async def post(self, pages: Sequence[Page], *, uncertain: bool) -> list[str]:
        """In a thread on the answer, or as replies to it where there can be none."""
        if not pages:
            return []
        post_in = partial(self.post_in, uncertain=uncertain)
        if self.place.kind != "channel":
            return await post_in(self.place.id, pages)
        needs = "create_public_threads"
        try:
            await writing.open_thread(self.client, self.place.id, self.answer_id, self.thread_name)
            needs = "send_messages_in_threads"
            return await post_in(self.answer_id, pages)
        except discord.HTTPException as error:
            if not forbids_thread(error):
                raise
            denied = error.code not in NO_THREAD_HERE
            remark = wording.NO_THREAD.format(permission=NEEDED[needs]) if denied else ""
        return await post_in(self.place.id, [pages[0].remarking(remark), *pages[1:]])

    async def post_in(
        self, channel_id: int, pages: Sequence[Page], *, uncertain: bool
    ) -> list[str]:
        post = partial(
            writing.post,
            self.client,
            channel_id,
            after=self.answer_id,
            uncertain=uncertain,
            as_reply=channel_id == self.place.id,
        )
        return [f"{channel_id}/{await post(page)}" for page in pages]

    async def link_to_answer(self) -> str:
        channel = await self.client.http.get_channel(self.place.id)
        server = channel.get("guild_id", "@me")
        return f"https://discord.com/channels/{server}/{self.place.id}/{self.answer_id}"

    async def delete(self, ids: set[str]) -> None:
        for both in ids:
            await writing.delete(self.client, *map(int, both.split("/")))

    async def rewrite(self, pages: Sequence[Page], known: set[str], *, purge: bool) -> list[str]:
        """Put `pages` in the answer's further parts, as far as there are any, and delete the rest.

        With `purge`, the review goes too, and a call loses what it quoted.
        """
        found: defaultdict[str | None, list[discord.Message]] = defaultdict(list)
        for message in await conversations.sequels(self.client, self.place, self.answer_id):
            found[sequel_kind(message.content)].append(message)
        edits = list(zip(found["Answer"], pages, strict=False))
        kept = [_ids(message) for message, _ in edits]
        stale = found["Answer"]
        if purge:
            stale += found["Review"]
            edits += [(call, bare_call(call.content)) for call in found["Call"]]
        await self.delete({*known, *map(_ids, stale)} - set(kept))
        for message, page in edits:
            if message.content != page.text:
                await writing.edit(self.client, message.channel.id, message.id, page)
        return kept

    async def post_anew(self, pages: Sequence[Page]) -> list[str]:
        """Discord would answer a nonce that it still remembers with the part that was deleted."""
        edition = secrets.token_hex()
        return await self.post([replace(page, edition=edition) for page in pages], uncertain=False)


def _ids(message: discord.Message) -> str:
    return f"{message.channel.id}/{message.id}"
