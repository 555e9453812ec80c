"""What the desk makes of a run: whether it is posted, what staff are told, what they change."""

from core.assistant import Call
from core.desk.admission import storable
from core.desk.approved import MAX_AUTHOR_CHARACTERS, Scope, channel_collection, channel_of
from core.desk.record import Record
from core.knowledge.access import Access
from core.knowledge.source import Source
from core.question import Audience, Origin
from core.run import Amendment, Run
from core.status import headline
from core.text.editing import without_citations

CHECK_MODE = "check"
"""The `mode` under which a "Check this" text is stored, if the operator wants that."""

_MOST_PAGES = 3
_MOST_POINTS = 5


def may_post_uninvited(run: Run) -> bool:
    from_documents = any(source.kind in ("document", "approved") for source in run.sources)
    return run.outcome in ("passed", "corrected") and from_documents


def is_missed(record: Record) -> bool:
    run = record.run
    was_silent = record.question.uninvited and run.outcome in ("unreviewed", "failed")
    return run.is_miss or was_silent or bool(run.amendment and run.amendment.kind == "removed")


def display_name(name: str) -> str:
    """As it stands under an answer: one short line, or nothing if none of it can be seen."""
    return " ".join(storable(name).split())[:MAX_AUTHOR_CHARACTERS]


def proposed_answer(run: Run) -> str:
    """What staff start from when they approve or correct it."""
    return "" if run.clarifying else without_citations(run.answer)


def amended(run: Run, answer: str, *, by: str) -> Run:
    """An empty answer removes the bot's."""
    if answer and answer.split() == without_citations(run.answer).split():
        was_corrected = run.amendment and run.amendment.kind == "corrected"
        amendment = run.amendment if was_corrected else Amendment(kind="approved", by=by)
        return run.but(amendment=amendment, open_findings=(), corrected_by=None)
    amendment = Amendment(kind="corrected" if answer else "removed", by=by)
    return run.but(
        amendment=amendment,
        answer=answer,
        cited=(),
        claims=(),
        open_findings=(),
        label="",
        notes=(),
        unanswered=(),
        corrected_by=None,
        clarifying=False,
    )


def behind(run: Run) -> tuple[Source, ...]:
    """The sources that its answer rested on. Those of a declined run were merely the nearest."""
    has_draft = run.outcome not in ("declined", "failed", "cancelled")
    is_the_bots = not run.amendment or run.amendment.kind == "approved"
    return run.cited_sources or (run.sources[:1] if has_draft and is_the_bots else ())


def approved_behind(run: Run) -> list[str]:
    """The ids of the approved answers that its answer rested on."""
    return [s.document.removeprefix("approved:") for s in behind(run) if s.kind == "approved"]


def call_for(record: Record, access: Access) -> Call:
    """The staff's own channel hears nothing from documents that it may not read."""
    origin, run = record.question.origin, record.run
    channel = access.channel(origin)
    names = [name for name in record.question.collections or () if not channel_of(name)]
    may_hear = True
    if channel.staff_channel:
        theirs = access.channel(origin.but(channel=channel.staff_channel))
        may_hear = set(names) <= set(
            access.readable(theirs, access.usual_audience(origin.platform))
        )
    pages = list(dict.fromkeys(source.name for source in run.sources))[:_MOST_PAGES]
    searched = ", ".join(names) or "no documents"
    if pages and may_hear:
        searched += f". Nearest: {'; '.join(pages)}"
    points = [
        f"“{finding.quote}”: {finding.problem}" if finding.quote else finding.problem
        for finding in run.open_findings
        if may_hear
    ]
    points += [f"Not in the documents: {part}" for part in run.unanswered if may_hear]
    # The writer's own words for a decline may come from the documents.
    has_reason = run.outcome == "declined" and run.reason and may_hear
    fallback = run.reason if has_reason else f"{headline(run)}."
    return Call(
        staff=channel.staff,
        channel=channel.staff_channel,
        searched=searched,
        open_points=tuple(points[:_MOST_POINTS] or [fallback]),
    )


def collections_for(origin: Origin, audience: Audience, access: Access) -> tuple[str, ...]:
    """What a question in chat may read: its collections, and the channel's own approved answers."""
    channel = access.channel(origin)
    own = (channel_collection(origin.platform, origin.channel),)
    return access.readable(channel, audience) + access.readable(
        channel.but(collections=own), audience
    )


def scopes_in(origin: Origin, access: Access) -> tuple[Scope, ...]:
    """Staff publish only to what their channel reads."""
    names = access.readable(access.channel(origin), access.usual_audience(origin.platform))
    own = channel_scope(f"{origin.platform}:{origin.channel}", access)
    return (own.but(label="This channel only"), *(collection_scope(name, access) for name in names))


def channel_scope(key: str, access: Access) -> Scope:
    platform, _, channel = key.partition(":")
    is_open = access.is_open(key)
    who = "Anyone who asks in that channel" if is_open else "Full members who ask in that channel"
    return Scope(
        collection=channel_collection(platform, channel),
        label=f"Only the channel {key}",
        readers=f"{who}, and the operator.",
    )


def collection_scope(name: str, access: Access) -> Scope:
    operator, *in_chat = access.readers(name)
    readers = "; ".join([*in_chat, operator])
    return Scope(
        collection=name, label=f"Collection {name}", readers=f"{readers[0].upper()}{readers[1:]}."
    )
