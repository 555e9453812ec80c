"""Our own messages. Slack has no idempotency key, so each carries a tag by which it is found."""

import hashlib
import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from adapters.chat.pacing import EditPacer
from adapters.slack.api import Api, Payload
from adapters.slack.errors import SlackError
from adapters.slack.layout import Page
from adapters.slack.place import Place

log = logging.getLogger(__name__)

_EVENT_TYPE = "redraft_message"


@dataclass(frozen=True)
class Tag:
    run_id: str
    role: Literal["answer", "continuation", "review", "call"]
    retry: str = ""
    """For the review of a retry: its own run, while `run_id` is the one that posted the answer."""


@dataclass(frozen=True)
class Sent:
    ts: str
    tag: Tag
    number: int
    """Its place among the pages that share a tag."""
    digest: str


class Messages:
    def __init__(self, api: Api, pacer: EditPacer) -> None:
        self._api = api
        self._pacer = pacer

    async def post(self, place: Place, tag: Tag, page: Page, *, number: int = 0) -> str:
        reply = await self._api.write(
            "chat.postMessage",
            channel=place.channel,
            thread_ts=place.thread,
            metadata=_metadata(tag, page, number),
            unfurl_links=False,
            unfurl_media=False,
            **page.arguments,
        )
        return str(reply["ts"])

    async def edit(self, channel: str, ts: str, tag: Tag, page: Page, *, number: int = 0) -> None:
        """Edit ahead of every stage edit."""
        metadata = _metadata(tag, page, number)
        await self._pacer.final((channel, ts), lambda: self._update(channel, ts, page, metadata))

    def offer_edit(self, channel: str, ts: str, page: Callable[[], Page]) -> None:
        """Edit if the allowance has room. A page that is overtaken is never rendered."""
        self._pacer.offer((channel, ts), lambda: self._update(channel, ts, page(), None))

    async def find(self, place: Place, tag: Tag) -> list[Sent]:
        """Oldest first. Where we may not look, nothing: a repeat is better than no answer."""
        try:
            return [sent for sent in await self.tagged(place) if sent.tag == tag]
        except SlackError as error:
            if not error.permanent:
                raise
            log.warning("Could not look for the messages of run %s: %s", tag.run_id, error)
            return []

    async def tagged(self, place: Place) -> list[Sent]:
        """All of ours in a place, oldest first."""
        us = (await self._api.identity()).user
        found = {
            message["ts"]: sent
            async for message in self._api.messages(
                "conversations.replies" if place.thread else "conversations.history",
                channel=place.channel,
                ts=place.thread,
                oldest=place.after,
                include_all_metadata="true",
            )
            if message.get("user") == us and (sent := _sent(message))
        }
        return sorted(found.values(), key=lambda sent: float(sent.ts))

    async def reconcile(
        self, place: Place, tag: Tag, pages: Sequence[Page], *, look_first: bool
    ) -> None:
        """Make `pages` the only messages with this tag."""
        found = await self.find(place, tag) if look_first else []
        kept = {sent.number: sent for sent in reversed(found) if sent.number < len(pages)}
        for number, page in enumerate(pages):
            if number not in kept:
                await self.post(place, tag, page, number=number)
            elif kept[number].digest != _digest(page):
                await self.edit(place.channel, kept[number].ts, tag, page, number=number)
        await self.remove(place.channel, (sent.ts for sent in found if sent not in kept.values()))

    async def remove(self, channel: str, stamps: Iterable[str]) -> None:
        for ts in stamps:
            try:
                await self._api.write("chat.delete", channel=channel, ts=ts)
            except SlackError as error:
                if not error.permanent:
                    raise

    async def _update(self, channel: str, ts: str, page: Page, metadata: Payload | None) -> None:
        await self._api.write(
            "chat.update", channel=channel, ts=ts, metadata=metadata, **page.arguments
        )


def _digest(page: Page) -> str:
    return hashlib.sha256(ascii(page).encode()).hexdigest()[:16]


def _metadata(tag: Tag, page: Page, number: int) -> Payload:
    payload = {"run_id": tag.run_id, "role": tag.role, "page": number, "digest": _digest(page)}
    retry = {"retry": tag.retry} if tag.retry else {}
    return {"event_type": _EVENT_TYPE, "event_payload": payload | retry}


def _sent(message: Payload) -> Sent | None:
    payload = (message.get("metadata") or {}).get("event_payload") or {}
    if "run_id" not in payload:
        return None
    tag = Tag(payload["run_id"], payload["role"], payload.get("retry", ""))
    return Sent(message["ts"], tag, int(payload["page"]), payload["digest"])
