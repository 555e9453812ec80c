"""A bot whose channels have staff: Sam by his id, and Tess by her role."""

from dataclasses import dataclass

from adapters.sources.folder import FolderSource
from tests.adapters.discord.running import Bot
from tests.fakes.discord_world import User

REFUNDS = "What is the refund window for annual plans?"
THIRTY_DAYS = "The refund window for annual plans is 30 days"
PARKING = "Where can visitors park their cars?"
CAR_PARK = "Visitors park their cars behind the library."
NOT_STAFF = ["Only this channel's staff can do that."]


@dataclass
class Office:
    bot: Bot
    sam: User
    tess: User
    pings: set

    async def done(self, interaction):
        await self.bot.settled()
        return interaction

    async def click(self, message, label, by=None):
        return await self.done(self.bot.fake.click(message, label, by=by or self.sam))

    async def submit(self, opened, **changes):
        labelled = {name.capitalize(): value for name, value in changes.items()}
        return await self.done(self.bot.fake.submit(opened, labelled))

    async def save(self, message, by=None):
        menu = self.bot.fake.context_menu("Save as answer", message, by=by or self.sam)
        return await self.done(menu)

    async def correct(self, answer, text):
        opened = await self.click(answer, "Approve or correct")
        await self.done(self.bot.fake.submit(opened, {"Answer": text, "Answer, continued": ""}))


async def open_office(fake, start, tmp_path, entry="", **options):
    fake.content_intent = options.pop("content_intent", True)
    sam, tess = fake.add_user("sam", fake.guild), fake.add_user("tess", fake.guild)
    sam.nick = "Sam: Support"
    role = fake.add_role("Support", fake.guild, tess)
    entry += f'\ncollections = ["faq"]\nstaff = ["{sam.id}", "role:{role}"]'
    toml = "\n".join(f'[channels."discord:{c.id}"]\n{entry}' for c in (fake.general, fake.forum))
    bot = await start(toml=toml, **{"writer": [f"{THIRTY_DAYS} [1]."]} | options)
    (folder := tmp_path / "faq").mkdir()
    (folder / "billing.md").write_text(f"# Billing\n\n{THIRTY_DAYS}.")
    await bot.assistant.services.knowledge.library.refresh(FolderSource(folder), "faq")
    return Office(bot, sam, tess, {sam.mention, f"<@&{role}>"})


def all_from_bot(fake):
    return [message for channel in fake.channels.values() for message in channel.from_bot]
