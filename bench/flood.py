"""Many people mention the bot in the same instant, once each, under the platforms' rate limits.

    python -m bench.flood slack       # about ten minutes: Slack allows 50 edits a minute
    python -m bench.flood discord

One real worker serves them, on SQLite with default limits. It exits 1 unless every question ends
either answered from the documents or visibly refused, and not both.
"""

import argparse
import asyncio
import json
import sys
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from tests.fakes.discord import FakeDiscord
from tests.fakes.model_server import ModelServer
from tests.fakes.slack import FakeSlack
from tests.processes import redraft, workers

QUESTION = "Can annual plans be refunded?"
FACT = "Annual plans can be refunded within 30 days of purchase"
CHANNELS = 10
SOUND = ("answered from the documents", "visibly refused")


async def write(body):
    await asyncio.sleep(0.5)
    has_the_page = any(FACT in message["content"] for message in body["messages"])
    return f"{FACT} [1]." if has_the_page else "Probably."


class OnSlack:
    def __init__(self, fake):
        self.fake, self.asked = fake, []
        self.channels = [fake.add_channel(f"C0LOAD{n}") for n in range(CHANNELS)]

    async def ask(self, number):
        user, channel = self.fake.add_user(f"U0N{number}"), self.channels[number % CHANNELS]
        self.asked.append(await self.fake.mention(QUESTION, channel=channel, user=user))

    def responses(self):
        for question in self.asked:
            answer = [message.shown for message in self.fake.answers(question)[:1]]
            yield answer + self.fake.told(question.user)

    def rate_limited(self):
        return self.fake.faults.limited.total()


class OnDiscord:
    def __init__(self, fake):
        self.fake, self.asked = fake, []
        self.channels = [fake.add_channel(f"c{n}", fake.guild) for n in range(CHANNELS)]

    async def ask(self, number):
        user, channel = self.fake.add_user(f"u{number}"), self.channels[number % CHANNELS]
        self.asked.append(self.fake.mention(QUESTION, channel, by=user))

    def responses(self):
        for question in self.asked:
            yield [m.content for m in question.channel.from_bot if m.reply_to is question]

    def rate_limited(self):
        return self.fake.server.limited


def outcome(responses):
    """What became of a question, going by all that its asker was shown."""
    is_refused = any("ask again" in text or "try again" in text for text in responses)
    answers = [text for text in responses if "Passed review" in text]
    if not answers:
        return "visibly refused" if is_refused else "unfinished" if responses else "lost"
    if is_refused or len(answers) > 1:
        return "refused and answered" if is_refused else "answered twice"
    return "answered from the documents" if FACT in answers[0] else "answered without the documents"


async def measure(platform, *, questions, folder, spread=0.0, patience=1800, fake=None):
    async with AsyncExitStack() as stack:
        fake_type, side = (FakeSlack, OnSlack) if platform == "slack" else (FakeDiscord, OnDiscord)
        chat = side(await stack.enter_async_context(fake or fake_type()))
        model = await stack.enter_async_context(ModelServer(writer=[write]))
        env = chat.fake.env | {"INFERENCE_BASE_URL": model.url, "DISCORD_COLLECTIONS": "default"}
        (folder / "billing.md").write_text(f"# Billing\n\n## Refunds\n\n{FACT}.\n")
        (await redraft(folder, "index", "billing.md")).check_returncode()
        [worker] = await stack.enter_async_context(workers(folder, env))
        await chat.fake.connected(timeout=90)

        async def ask_at(number):
            await asyncio.sleep(spread * number / questions)
            await chat.ask(number)

        began = time.monotonic()
        await asyncio.gather(*map(ask_at, range(questions)))
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                while {"unfinished", "lost"} & set(map(outcome, chat.responses())):
                    await asyncio.sleep(1)
        (folder / "worker.log").write_text(worker.log)
        return {
            "outcomes": Counter(map(outcome, chat.responses())),
            "seconds": round(time.monotonic() - began),
            "calls that were rate limited": chat.rate_limited(),
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platform", choices=["slack", "discord"])
    parser.add_argument("--questions", type=int, default=500)
    parser.add_argument("--spread", type=float, default=0, help="seconds over which they are asked")
    options = vars(parser.parse_args())
    folder = Path(tempfile.mkdtemp(prefix="redraft-flood-"))
    print(f"The worker's log will be in {folder}.", file=sys.stderr)
    print(json.dumps(found := asyncio.run(measure(**options, folder=folder)), indent=2))
    sys.exit(not found["outcomes"].keys() <= set(SOUND))


if __name__ == "__main__":
    main()
