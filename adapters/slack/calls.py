"""A call for a person: the only message that pings."""

import logging
import re

from adapters.chat.content import View
from adapters.chat.views import call_view
from adapters.slack.api import Api
from adapters.slack.errors import SlackError
from adapters.slack.layout import Page, with_pings, write_view
from adapters.slack.messages import Messages, Tag
from adapters.slack.place import Place
from core.assistant import Call
from core.run import Run

log = logging.getLogger(__name__)

_USER = re.compile(r"[UW][A-Z0-9]+")


async def post_call(
    api: Api,
    messages: Messages,
    run: Run,
    call: Call,
    *,
    thread: Place,
    answer_ts: str,
    uncertain: bool,
) -> None:
    tag, staff = Tag(run.id, "call"), [*filter(_USER.fullmatch, call.staff)]

    async def post(place: Place, view: View) -> None:
        async def write(pages: list[Page], uncertain: bool) -> None:
            pages = [with_pings(pages[0], staff), *pages[1:]]
            await messages.reconcile(place, tag, pages, look_first=uncertain)

        await write_view(view, write, uncertain=uncertain)

    # An earlier attempt may have fallen back to the thread.
    if call.channel and not (uncertain and await messages.find(thread, tag)):
        link = await _permalink(api, thread.channel, answer_ts)
        try:
            await post(Place(call.channel, None, answer_ts), call_view(run, call, link=link))
            return
        except SlackError as error:
            if not error.permanent:
                raise
            log.warning("A call goes to its thread, not to %s: %s", call.channel, error)
    await post(thread, call_view(run, call))


async def _permalink(api: Api, channel: str, ts: str) -> str:
    try:
        reply = await api.read("chat.getPermalink", channel=channel, message_ts=ts)
    except SlackError as error:
        if not error.permanent:
            raise
        return ""
    return str(reply["permalink"])
