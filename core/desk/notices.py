"""What a staff channel is told besides calls: who hears of what, in which words, and how often.

A notice is stored as a bare event. Its words are chosen when it is sent, so that they follow the
access rules of that moment, and so that a question which has been answered meanwhile is left out.
"""

from collections.abc import Mapping, Sequence

from core.desk.approved import Approved, channel_of
from core.desk.calls import may_hear, may_read
from core.desk.limits import DAY, HOUR
from core.desk.messages import BulletinItem
from core.desk.record import Record
from core.knowledge.access import Access, Channel, Topic
from core.question import Origin
from core.text.editing import without_citations
from core.text.wording import counted
from core.value import Value

BULLETINS_AN_HOUR = 6
"""To one staff channel. Further notices wait, and then share a message."""
MOST_ITEMS = 4
WEEK = 7 * DAY
_FIRST_DIGEST = 4 * DAY + 9 * HOUR
"""A Monday at 09:00 UTC, in seconds since the epoch."""
_MOST_IN_A_LIST = 5
_ON_THE_DESK = "This channel may not read the details. They are on the desk's page."


class StaffNotice(Value):
    key: str
    """An event with a key that is already stored is not told again."""
    topic: Topic
    at: float
    run_id: str | None = None
    approved_id: str | None = None
    collections: tuple[str, ...] = ()
    """Without a run: where it happened, and then any others that its words come from."""
    text: str = ""


class WaitingQuestion(Value):
    """A gap or a call, for the digest."""

    record: Record
    count: int = 1


def recipients(notice: StaffNotice, record: Record | None, access: Access) -> dict[str, float]:
    """Each staff channel to tell, as "platform:id", and from when. A DM is never told of."""
    if record and record.question.origin.private:
        return {}
    found = {}
    for key, channel in _concerned(notice, record, access).items():
        if channel.enabled and channel.staff_channel and notice.topic in channel.notify:
            wait = 60 * channel.unanswered_minutes if notice.topic == "unanswered" else 0
            found[f"{key.partition(':')[0]}:{channel.staff_channel}"] = notice.at + wait
    return found


def last_digest_time(now: float) -> float:
    return now - (now - _FIRST_DIGEST) % WEEK


def is_in_digest(to: str, access: Access, origin: Origin) -> bool:
    """Whether the digest for the staff channel `to` covers the channel that `origin` names."""
    channel = access.channel(origin)
    return f"{origin.platform}:{channel.staff_channel}" == to and "digest" in channel.notify


def about_a_run(
    notice: StaffNotice, record: Record, reasons: Sequence[str], access: Access, where: str
) -> BulletinItem:
    """`where` is the name of the run's channel."""
    origin = record.question.origin
    titles = {
        "unanswered": f"Nobody has answered a question in {where}",
        "votes": f"An answer in {where} was voted down",
    }
    lines = [record.run.topic]
    # Voters are promised that the channel doesn't see their reason.
    if notice.topic == "votes" and access.channel(origin).staff_channel != origin.channel:
        lines += [f"Reason: {reason}" for reason in reasons[:2]]
    shown = tuple(lines) if may_hear(record, access) else (_ON_THE_DESK,)
    return BulletinItem(title=titles[notice.topic], lines=shown)


def about_a_collection(
    notice: StaffNotice, answer: Approved | None, to: str, access: Access
) -> BulletinItem:
    titles = {
        "suspended": "An approved answer was suspended",
        "outdated": "Many answers are out of date",
        "sources": "A source of documents can't be read",
    }
    lines: tuple[str, ...] = (notice.text,)
    if answer:
        changes = answer.outdated.changes[:1] if answer.outdated else ()
        sides = (f"{name}: {text}" for change in changes for name, text in change.sides)
        lines = (answer.question, answer.reason, *sides)
        if answer.outdated and (proposed := answer.outdated.correction):
            lines += (f"Proposed: {without_citations(proposed.answer)}",)
    is_readable = may_read(to, notice.collections, access)
    return BulletinItem(title=titles[notice.topic], lines=lines if is_readable else (_ON_THE_DESK,))


def digest(
    gaps: Sequence[WaitingQuestion], calls: Sequence[WaitingQuestion], access: Access
) -> list[BulletinItem]:
    """Nothing, for a week without gaps or calls."""

    def listed(title: str, questions: Sequence[WaitingQuestion]) -> BulletinItem:
        shown = [each for each in questions if may_hear(each.record, access)][:_MOST_IN_A_LIST]
        lines = [f"{q.count:,}× " * (q.count > 1) + q.record.run.topic for q in shown]
        if more := len(questions) - len(shown):
            lines.append(f"{more:,} more on the desk's page.")
        return BulletinItem(title=f"Weekly digest: {title}", lines=tuple(lines))

    lists = {
        f"{counted(len(gaps), 'open gap')} from this week": gaps,
        f"{counted(len(calls), 'call')} still waiting": calls,
    }
    return [listed(title, questions) for title, questions in lists.items() if questions]


def and_more(notices: Sequence[StaffNotice]) -> BulletinItem:
    nouns = {"unanswered": "unanswered question", "votes": "down-vote"}
    counts: dict[str, int] = {}
    for notice in notices:
        noun = nouns.get(notice.topic, "other notice")
        counts[noun] = counts.get(noun, 0) + 1
    listed = ", ".join(counted(count, noun) for noun, count in counts.items())
    return BulletinItem(title=f"Also on the desk's page: {listed}")


def _concerned(notice: StaffNotice, record: Record | None, access: Access) -> Mapping[str, Channel]:
    """The channels whose staff it concerns, by "platform:id"."""
    if record:
        origin = record.question.origin
        return {origin.channel_key: access.channel(origin)}
    entries = {
        f"{platform}:{channel}": entry
        for platform in access.platforms
        for channel, entry in access.entries(platform).items()
    }
    if notice.topic == "digest":
        return entries
    if own := channel_of(notice.collections[0]):
        return {own: access.entry(own)}
    return {
        key: each for key, each in entries.items() if may_read(key, notice.collections[:1], access)
    }
