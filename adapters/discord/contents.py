"""All that a person sees in a Discord message: its words, layout, forwards and files."""

from collections.abc import Iterable, Iterator

import discord

from core.question import File

_Shown = discord.Message | discord.MessageSnapshot
_NOT_AN_UPLOAD = "it is shown in an embed, not attached"


def words(message: discord.Message) -> str:
    """In Discord's own markup."""
    texts: list[str] = []
    for shown in _with_forwards(message):
        texts += [shown.content, *map(_embed_text, _embeds(shown))]
        texts += (c.content for c in _flat(shown.components) if isinstance(c, discord.TextDisplay))
    if poll := message.poll:
        texts.append("\n".join([f"Poll: {poll.question}", *(f"• {a.text}" for a in poll.answers)]))
    return "\n\n".join(filter(None, texts))


def attachments(message: discord.Message) -> list[discord.Attachment]:
    return [file for shown in _with_forwards(message) for file in shown.attachments]


def files_of(message: discord.Message, *, holder: str = "") -> tuple[File, ...]:
    """Its attachments, and the pictures and files in its layout, which can't be fetched."""
    files = [
        File(
            id=str(file.id),
            name=file.filename,
            size=file.size,
            media_type=file.content_type or "",
            holder=holder,
        )
        for file in attachments(message)
    ]
    for shown in _with_forwards(message):
        for name in _media(shown):
            if name not in (file.name for file in files):
                files.append(File(id=f"{message.id} {name}", name=name, unreadable=_NOT_AN_UPLOAD))
    return tuple(files)


def _with_forwards(message: discord.Message) -> list[_Shown]:
    return [message, *message.message_snapshots]


def _embeds(shown: _Shown) -> list[discord.Embed]:
    """Without previews of links, which are the linked site's words. A person posts no others."""
    if isinstance(shown, discord.Message):
        return [embed for embed in shown.embeds if shown.author.bot and embed.type == "rich"]
    return [e for e in shown.embeds if e.type == "rich" and not (e.url and e.url in shown.content)]


def _embed_text(embed: discord.Embed) -> str:
    fields = (f"{field.name}: {field.value}" for field in embed.fields)
    lines = (embed.author.name, embed.title, embed.description, *fields, embed.footer.text)
    return "\n".join(filter(None, lines))


def _media(shown: _Shown) -> Iterator[str]:
    urls = [embed.image.url for embed in _embeds(shown)]
    for component in _flat(shown.components):
        if isinstance(component, discord.MediaGalleryComponent):
            urls += (item.media.url for item in component.items)
        elif isinstance(component, discord.FileComponent):
            urls.append(component.media.url)
    return (url.partition("?")[0].rpartition("/")[2] or "An image" for url in urls if url)


def _flat(components: Iterable[object]) -> Iterator[object]:
    for component in components:
        yield component
        if isinstance(component, discord.Container | discord.SectionComponent):
            yield from _flat(component.children)
