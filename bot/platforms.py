"""The chat platforms, and their settings. Importing this loads no chat SDK."""

from adapters.discord.config import DISCORD_PLATFORM, DiscordConfig
from adapters.slack.config import SLACK_PLATFORM, SlackConfig
from bot.settings import Settings, revealed
from core.diagnosis import Diagnosis, Named
from core.knowledge.access import Access

PLATFORMS = {platform.name: platform for platform in (SLACK_PLATFORM, DISCORD_PLATFORM)}


def slack_config(settings: Settings) -> SlackConfig | None:
    if not settings.slack_bot_token:
        return None
    return SlackConfig(
        bot_token=settings.slack_bot_token.get_secret_value(),
        app_token=revealed(settings.slack_app_token),
        signing_secret=revealed(settings.slack_signing_secret),
        api_url=settings.slack_api_url,
        reply_in_thread=settings.slack_reply_in_thread,
        show_drafts=settings.show_drafts,
        edits_per_minute=settings.slack_edits_per_minute,
    )


def discord_config(settings: Settings) -> DiscordConfig | None:
    if not settings.discord_token:
        return None
    return DiscordConfig(
        token=settings.discord_token.get_secret_value(),
        guild_ids=settings.discord_guild_ids,
        api_url=settings.discord_api_url,
        gateway_url=settings.discord_gateway_url,
        show_drafts=settings.show_drafts,
    )


async def diagnose_platforms(settings: Settings, access: Access) -> list[Diagnosis]:

    found = []
    if for_slack := slack_config(settings):
        from adapters.slack.diagnose import diagnose as diagnose_slack

        found += await diagnose_slack(for_slack, Named.among(access.entries(SLACK_PLATFORM.name)))
    else:
        found.append(Diagnosis(subject="Slack", state="ok", detail="Off: no SLACK_BOT_TOKEN."))
    if for_discord := discord_config(settings):
        from adapters.discord.diagnose import diagnose as diagnose_discord

        found += await diagnose_discord(
            for_discord, Named.among(access.entries(DISCORD_PLATFORM.name))
        )
    else:
        found.append(Diagnosis(subject="Discord", state="ok", detail="Off: no DISCORD_TOKEN."))
    return found
