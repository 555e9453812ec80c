"""The main flow against a Discord that somebody else wrote."""

import simcord

from adapters.chat.pacing import EditPacer
from adapters.chat.presenter import Presenter
from adapters.discord.attachments import Attachments
from adapters.discord.commands import sync
from adapters.discord.listener import Listener
from adapters.discord.session import Session
from adapters.discord.transport import DiscordTransport
from tests.fakes.model import PASS, ScriptedModel
from tests.harness import assistant_for

CORRECTED = "Refunds take 30 days.\n-# Corrected once · general knowledge, no sources"


class SyncingListener(Listener):
    async def setup_hook(self):
        await sync(self.tree)


async def test_a_mention_and_a_command_are_corrected_in_place_with_a_review_thread(tmp_path):
    model = ScriptedModel(
        writer=["Refunds take 60 days."],
        reviewer=['{"decision": "revise", "feedback": "It is thirty."}', PASS] * 2,
        reviser=["Refunds take 30 days."],
    )
    async with assistant_for(tmp_path, model) as assistant:
        client = SyncingListener(assistant, frozenset(), Attachments())
        transport = DiscordTransport(Session("", client=client), Attachments())
        surface = Presenter(transport, EditPacer(lambda: 1200), show_drafts=True)
        assistant.attach("discord", surface)
        async with simcord.run(client) as env:
            guild = env.create_guild()
            channel = guild.create_text_channel("general")
            alice = guild.add_member(env.create_user("alice"))

            await alice.send(channel, f"{client.user.mention} How long do refunds take?")
            await assistant.settled()
            await alice.slash(channel, "ask", question="And by card?")
            await assistant.settled()

            answers = [m for m in channel.history() if m.author.bot and not m.is_system()]
            assert [m.content for m in answers] == [CORRECTED, f"> And by card?\n\n{CORRECTED}"]
            assert [thread.id for thread in channel.threads] == [m.id for m in answers]
            assert all("~~60~~ 30" in thread.last_message.content for thread in channel.threads)
            await surface.close()
