"""A call for a person: how it is claimed, answered and reopened, and what staff are told."""

from collections.abc import Iterable, Mapping
from typing import Self

from core.assistant import Refused
from core.desk.approved import channel_collection, channel_of
from core.desk.messages import Call, CallMessage, CallStep, Person, StaffReply
from core.desk.record import Record
from core.desk.staff import collections_for, display_name
from core.knowledge.access import Access
from core.question import Origin
from core.status import headline
from core.value import Value

SOMEBODY = "a member of staff"
_MOST_PAGES = 3
_MOST_POINTS = 5


class CallState(Value):
    called_at: float
    caller: Person = Person()
    """Who pressed the button, which anyone in the thread may do."""
    waiting: bool = True
    notified: bool = False
    """Whether the staff have been pinged."""
    number: int = 1
    claimed_by: Person | None = None
    handled_by: Person | None = None
    replies: tuple[StaffReply, ...] = ()
    relayed: int = 0
    """The number of the last reply that was posted, or refused for good."""
    problem: str = ""
    message: CallMessage | None = None

    def after(self, step: CallStep, by: Person) -> Self | Refused:
        """The call after one of staff's buttons."""
        if step == "reopen":
            return self.but(waiting=True, claimed_by=None, handled_by=None)
        if not self.waiting:
            return _too_late(self.handled_by, "has already handled this call")
        if step == "close":
            return self.but(waiting=False, handled_by=by, problem="")
        if step == "claim" and self.claimed_by not in (None, by):
            return _too_late(self.claimed_by, "has already claimed this call")
        return self.but(claimed_by=by if step == "claim" else None)

    def answered(self, by: Person, text: str = "") -> Self:
        """Handled, with a reply for the asker. Without `text`, only the first one notifies them."""
        if not (self.waiting or text):
            return self
        number = max([self.relayed, *(reply.number for reply in self.replies)]) + 1
        replies = (*self.replies, StaffReply(number=number, by=by, text=text))
        return self.but(waiting=False, handled_by=by, replies=replies, problem="")

    def posted(self, call: Call, message: CallMessage | None) -> Self:
        """With the place of the message that shows `call`, unless the asker has called again."""
        return self.but(notified=True, message=message) if call.number == self.number else self

    def undelivered(self, reply: StaffReply, cause: str) -> Self:
        """A reply with words that never arrived leaves the asker waiting, and says so."""
        if not reply.text:
            return self.but(relayed=reply.number)
        problem = f"The reply did not reach the asker. {cause}"
        return self.but(relayed=reply.number, waiting=True, handled_by=None, problem=problem)

    def without(self, person: str) -> Self:
        """With a person's name and replies erased."""

        def erased(who: Person | None) -> Person | None:
            return Person() if who and who.id == person else who

        return self.but(
            caller=erased(self.caller),
            claimed_by=erased(self.claimed_by),
            handled_by=erased(self.handled_by),
            replies=tuple(reply for reply in self.replies if reply.by.id != person),
        )

    @property
    def people(self) -> list[Person]:
        return [who for who in (self.claimed_by, self.handled_by) if who]


def called(earlier: CallState | None, by: Person, now: float) -> CallState | Refused:
    """A new call, also where an earlier one for the run has been handled."""
    if not earlier:
        return CallState(called_at=now, caller=by)
    if earlier.waiting:
        return Refused(kind="conflict", message="The staff have been called for this already.")
    kept = earlier.model_dump(include={"replies", "relayed"})
    return CallState(called_at=now, caller=by, number=earlier.number + 1, **kept)


def person_of(origin: Origin) -> Person:
    return Person(id=origin.person, name=display_name(origin.name))


def name_of(person: Person | None, names: Mapping[str, str]) -> str:
    return (person and (person.name or names.get(person.id))) or SOMEBODY


def call_for(record: Record, state: CallState, access: Access, names: Mapping[str, str]) -> Call:
    """What staff are shown. Findings go once it is handled, since they may quote a wrong draft."""
    origin, run = record.question.origin, record.run
    channel = access.channel(origin)
    shows_words = may_hear(record, access) and not run.amendment
    collections = [name for name in record.question.collections or () if not channel_of(name)]
    searched = ", ".join(collections) or "no documents"
    points = []
    if shows_words:
        pages = list(dict.fromkeys(source.name for source in run.sources))[:_MOST_PAGES]
        searched += f". Nearest: {'; '.join(pages)}" if pages else ""
        points = [f"“{f.quote}”: {f.problem}" if f.quote else f.problem for f in run.open_findings]
        points += [f"Not in the documents: {part}" for part in run.unanswered]
    # The writer's own words for a decline may come from a source that the run no longer lists.
    is_plain = not (channel.staff_channel and run.lookups)
    has_reason = run.outcome == "declined" and run.reason and shows_words and is_plain
    points = points[:_MOST_POINTS] or [run.reason if has_reason else f"{headline(run)}."]
    return Call(
        staff=channel.staff,
        channel=channel.staff_channel,
        searched=searched if state.waiting else "",
        open_points=tuple(points) if state.waiting else (),
        asker=origin.name or names.get(origin.person, origin.user),
        state=("claimed" if state.claimed_by else "waiting") if state.waiting else "handled",
        by=name_of(state.claimed_by if state.waiting else state.handled_by, names),
        problem=state.problem,
        number=state.number,
        is_posted=state.notified,
        message=state.message,
    )


def for_the_asker(
    reply: StaffReply, record: Record, state: CallState, names: Mapping[str, str]
) -> StaffReply:
    """The reply with its writer's name, pinging the asker and whoever called."""
    waiting = {record.question.origin.user, state.caller.user} - {"", reply.by.user}
    return reply.but(by=reply.by.but(name=name_of(reply.by, names)), pings=tuple(sorted(waiting)))


def may_hear(record: Record, access: Access) -> bool:
    """Whether the staff channel may read everything that the run's words can have come from."""
    origin, run = record.question.origin, record.run
    if not (staff_channel := access.channel(origin).staff_channel):
        return True
    used = {name for name in record.question.collections or () if not channel_of(name)}
    used |= {source.collection for source in run.sources if source.collection}
    if run.follows:  # the earlier answer may be one that staff keep to this channel
        used.add(channel_collection(origin.platform, origin.channel))
    return may_read(f"{origin.platform}:{staff_channel}", used, access)


def may_read(key: str, collections: Iterable[str], access: Access) -> bool:
    """Whether the channel "platform:id" reads all of these."""
    platform, _, channel = key.partition(":")
    place = Origin(platform=platform, channel=channel)
    return set(collections) <= set(collections_for(place, access.usual_audience(platform), access))


def _too_late(by: Person | None, what: str) -> Refused:
    return Refused(kind="conflict", message=f"{(by and by.name) or 'A colleague'} {what}.")
