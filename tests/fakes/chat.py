"""A chat platform in memory, for tests of the rules that every platform shares."""

import itertools

from core.assistant import Posted
from core.desk.messages import CallMessage
from core.desk.triage import IncomingMessage
from core.question import Origin, Question

_numbers = itertools.count(1)


def origin(user="U1", channel="C1", *, thread=None, **fields):
    message = f"m{next(_numbers)}"
    conversation = thread or message
    return Origin(
        platform="slack",
        channel=channel,
        conversation=conversation,
        message=message,
        user=user,
        name=f"Name of {user}",
        **fields,
    )


class Chat:
    def __init__(self, assistant):
        self.assistant = assistant
        self.shown = {}
        """The run that each question's message shows."""
        self.reviews, self.calls, self.turns = [], [], []
        self.replies, self.bulletins = [], []
        self.files = {}
        """The bytes of each attached file, by its id."""
        self.audiences, self.known_names = {}, {}
        self.shared_channels = set()
        self.faults = []
        """What the next writes raise."""
        self.uncertain = []
        assistant.attach("slack", self)

    async def ask(self, text, where=None, **fields):
        """The run as its message finally shows it, or else what admission said."""
        where = where or origin()
        admission = await self.assistant.ask(Question(text=text, origin=where, **fields))
        await self.assistant.settled()
        return self.shown.get(where.message, admission)

    async def follows(self, where):
        """Write in a thread without a mention. Returns whether that is a follow-up."""
        message = IncomingMessage(origin=where, position="thread")
        return await self.assistant.triage(message) == "follow_up"

    async def overhears(self, where):
        message = IncomingMessage(origin=where, position="top")
        return await self.assistant.triage(message) == "overhear"

    def _write(self, question, run, uncertain=False):
        self.uncertain.append(uncertain)
        if self.faults:
            raise self.faults.pop(0)
        self.shown[question.origin.message] = run
        return Posted(address={}, conversation=question.origin.conversation)

    async def open(self, question, run, *, uncertain):
        return self._write(question, run, uncertain)

    def show(self, question, posted, run):
        self.shown[question.origin.message] = run

    async def finish(self, question, posted, run, *, uncertain):
        return self._write(question, run, uncertain)

    async def post_review(self, question, posted, run, *, uncertain):
        self.reviews.append(run)

    async def amend(self, question, posted, run):
        return self._write(question, run)

    async def call(self, question, posted, run, call, *, uncertain):
        self.calls.append(call)
        under = f"under the call for {run.id}" if call.channel else ""
        return CallMessage(channel=call.channel or "", ids=("1",), conversation=under)

    async def relay(self, question, posted, run, reply, *, uncertain):
        if self.faults:
            raise self.faults.pop(0)
        self.replies.append(reply)

    async def announce(self, channel, bulletin, *, uncertain):
        self.uncertain.append(uncertain)
        if self.faults:
            raise self.faults.pop(0)
        self.bulletins.append((channel, bulletin))

    async def link(self, question, posted):
        return f"https://chat.example/{question.origin.message}"

    async def audience(self, origin):
        if origin.shared is None and origin.channel in self.shared_channels:
            return "external"
        return self.audiences.get(origin.user, "member")

    async def names(self, ids):
        return {id: self.known_names[id] for id in ids if id in self.known_names}

    async def history(self, origin):
        return tuple(self.turns)

    async def download(self, origin, file, *, max_bytes):
        return self.files[file.id]
