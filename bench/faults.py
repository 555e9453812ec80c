"""Questions through Slack and Discord to real workers, while everything that can fail does.

    python -m bench.faults --workers 3 --postgres     # needs POSTGRES_BIN
    python -m bench.faults --workers 1

Nobody repeats a question, or waits for another's. It exits 1 if one is lost, answered twice, both
refused and answered, or left unfinished. The platforms and the model are scripted, and Slack's
minute is shortened tenfold. The seed fixes the draws, but not the timing.
"""

import argparse
import asyncio
import itertools
import json
import random
import re
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import sqlalchemy as sa

from tests.fakes.discord import FakeDiscord
from tests.fakes.model_server import Drop, Error, ModelServer
from tests.fakes.slack import FakeSlack
from tests.postgres import Postgres
from tests.processes import workers

FAULT_RATE = 0.03
REPEAT_RATE = 0.1
CHANNELS = 10
IN_FLIGHT_SECONDS = 5
"""A mention whose last delivery comes this close to a worker's end may go with it."""
NAME = re.compile(r"ticket-[a-z]+")
UNFINISHED = re.compile(r"Drafting…|Reviewing…|Revising \(|Queued:|^-# Received")
FAILURES = ("lost", "answered twice", "refused and answered", "left unfinished")


def asks_again(texts):
    return any("Please ask again" in text for text in texts)


class Trial:
    def __init__(self, seed, slack, discord):
        self.random = random.Random(seed)
        self.slack, self.discord = slack, discord
        self.slack_channels = [slack.add_channel(f"C0LOAD{n}") for n in range(CHANNELS)]
        self.discord_channels = [
            discord.add_channel(f"c{n}", discord.guild) for n in range(CHANNELS)
        ]
        self.names = ("ticket-" + "".join(n) for n in itertools.product("bcdfghjklmnp", repeat=4))
        self.ways = {}
        self.is_refused = {}
        """For each question, a function that says whether its asker saw it turned away."""
        self.mentioned_at, self.stops, self.stored = {}, [], set()
        self.undelivered = set()
        """Slack mentions whose last delivery found no worker connected."""
        self.unclosed = None
        self.events = Counter()

    async def write(self, body):
        return await self._reply(
            body, "Answer for {}. It costs 12 × $15 = $1" + self.random.choice("788") + "0."
        )

    async def review(self, body):
        return await self._reply(body, '{{"decision": "pass", "feedback": "Reviewed {}."}}')

    async def _reply(self, body, template):
        await asyncio.sleep(self.random.uniform(0.05, 0.6))
        if self.random.random() < FAULT_RATE:
            self.events["model faults"] += 1
            return self.random.choice([Error(429, retry_after=1), Error(503), Drop()])
        text = body["messages"][-1]["content"]
        return template.format(NAME.findall(text.rpartition("Question:")[2])[0])

    async def ask(self, number):
        ways = (
            self._slack_mention,
            self._discord_mention,
            self._slack_command,
            self._discord_command,
        )
        way, name = ways[number % 2 + 2 * (number % 10 >= 8)], next(self.names)
        self.ways[name] = way.__name__.replace("_", " ").strip()
        self.is_refused[name] = await way(name, f"Tell me about {name}")

    async def _slack_mention(self, name, text):
        user, channel = (
            self.slack.add_user(f"U{name[7:].upper()}"),
            self.random.choice(self.slack_channels),
        )
        if not (await self.slack.mention(text, channel=channel, user=user)).acknowledged:
            self.mentioned_at[name] = time.monotonic()
            if not self.slack.delivery.sockets:
                self.undelivered.add(name)
        return lambda: asks_again(self.slack.told(user))

    async def _slack_command(self, name, text):
        user, channel = (
            self.slack.add_user(f"U{name[7:].upper()}"),
            self.random.choice(self.slack_channels),
        )
        taken = await self.slack.slash(text, channel=channel, user=user)
        # Slack itself shows that a command failed, which says nothing of whether it was stored.
        return lambda: asks_again(self.slack.told(user)) or not (taken or name in self.stored)

    async def _discord_mention(self, name, text):
        await self.discord.connected(timeout=300)
        message = self._maybe_twice(
            self.discord.mention(text, self.random.choice(self.discord_channels))
        )
        self.mentioned_at[name] = time.monotonic()
        return lambda: asks_again(
            m.content for m in message.channel.from_bot if m.reply_to is message
        )

    async def _discord_command(self, name, text):
        await self.discord.until(
            lambda: self.discord.gateway.open_sessions and self.discord.commands, timeout=300
        )
        channel = self.random.choice(self.discord_channels)
        command = self._maybe_twice(self.discord.slash("ask", channel, question=text))
        # Discord itself shows that a command failed.
        return lambda: (
            asks_again(command.private)
            or not command.acknowledged
            or (name not in self.stored and not command.response.deleted)
        )

    def _maybe_twice(self, event):
        if self.random.random() < REPEAT_RATE:
            self.events["repeated deliveries"] += 1
            self.discord.deliver(event)
        return event

    async def watch(self, url):
        engine = sa.create_engine(url, poolclass=sa.NullPool)

        def read():
            with suppress(sa.exc.DBAPIError), engine.connect() as connection:
                rows = connection.execute(sa.text("SELECT question, phase FROM runs")).all()
                self.stored |= {NAME.search(row.question)[0] for row in rows}
                self.unclosed = sum(row.phase != "closed" for row in rows)

        while True:
            await asyncio.to_thread(read)
            await asyncio.sleep(1)

    async def strike(self, fleet, asking, seconds):
        while not asking.done():
            await asyncio.wait([asking], timeout=self.random.uniform(0.5, 1.5) * seconds)
            how = self.random.choice([signal.SIGKILL] * 4 + [signal.SIGTERM])
            self.events[how.name] += 1
            self.stops.append(time.monotonic())
            await (worker := self.random.choice(fleet)).stop(how)
            await self._restart(worker)

    async def _restart(self, worker):
        """As a supervisor would: a worker that starts while Postgres is down exits."""
        for _ in range(30):
            with suppress(AssertionError):
                return await worker.start()
            await worker.kill()
            await asyncio.sleep(1)
        return await worker.start()

    def tally(self):
        texts = [message.shown for message in self.slack.posts()]
        texts += [m.content for c in self.discord.channels.values() for m in c.from_bot]
        answers = Counter(
            name for text in texts for name in re.findall(r"^Answer for (\S+)\.", text, re.M)
        )
        reviews = Counter(
            name for text in texts for name in set(re.findall(r"Reviewed (ticket-\w+)", text))
        )
        asked = set(self.is_refused)
        refused = {name for name in asked if self.is_refused[name]()}
        unheard = {name for name in asked - refused if not answers[name]}
        in_flight = {
            name
            for name in unheard - self.stored
            if name in self.undelivered
            or any(
                abs(self.mentioned_at.get(name, 0) - at) < IN_FLIGHT_SECONDS for at in self.stops
            )
        }
        return {
            "asked": len(asked),
            "answered": sum(bool(answers[name]) for name in asked),
            "visibly refused": len(refused),
            "mentions last delivered while a worker was stopping or none was up": len(in_flight),
            "lost": len(unheard - in_flight),
            "which were lost": [
                f"{name}: {self.ways[name]}, {'' if name in self.stored else 'not '}stored"
                for name in sorted(unheard - in_flight)
            ],
            "refused and answered": sum(bool(answers[name]) for name in refused),
            "answered twice": sum(max(answers[name], reviews[name]) > 1 for name in asked),
            "left unfinished": sum(
                bool(UNFINISHED.search(text)) and "please ask again" not in text for text in texts
            )
            + sum(bool(answers[name]) and not reviews[name] for name in asked),
        }


async def measure(*, questions, worker_count, postgres, seed, rate, kill_seconds, folder):
    async with AsyncExitStack() as stack:
        slack = await stack.enter_async_context(FakeSlack(minute=6, retry_delays=(0, 6, 30)))
        discord = await stack.enter_async_context(FakeDiscord(seed=seed))
        trial = Trial(seed, slack, discord)
        model = await stack.enter_async_context(
            ModelServer(writer=[trial.write], reviewer=[trial.review])
        )
        url = postgres.create_database() if postgres else f"sqlite:///{folder}/data/redraft.db"
        env = (
            slack.env
            | discord.env
            | {
                "INFERENCE_BASE_URL": model.url,
                "USER_HOURLY_LIMIT": "0",
                "MAX_QUEUED_RUNS": "0",
                "SLACK_EDITS_PER_MINUTE": "500",
                "DATABASE_URL": url if postgres else "",
            }
        )
        fleet = await stack.enter_async_context(workers(folder, env, worker_count))
        stack.callback(asyncio.create_task(trial.watch(url)).cancel)
        await slack.connected(worker_count, timeout=60)
        slack.faults.at_random(FAULT_RATE, repeats=REPEAT_RATE, seed=seed)
        discord.server.fault_rate = FAULT_RATE

        async def ask_at(number):
            await asyncio.sleep(number / rate)
            await trial.ask(number)

        async def restart_postgres():
            await asyncio.sleep(questions / rate / 2)
            await asyncio.to_thread(postgres.stop)
            await asyncio.sleep(10)
            await asyncio.to_thread(postgres.start)
            trial.events["Postgres restarts"] += 1

        asking = asyncio.gather(*map(ask_at, range(questions)))
        outage = [restart_postgres()] if postgres else []
        await asyncio.gather(asking, trial.strike(fleet, asking, kill_seconds), *outage)
        await asyncio.sleep(5)  # for the last mentions to be stored
        trial.unclosed = None
        with suppress(TimeoutError):
            await slack.until(lambda: trial.unclosed == 0, timeout=300)
        (folder / "workers.log").write_text("\n".join(worker.log for worker in fleet))

        injected = slack.faults.injected
        trial.events["repeated deliveries"] += injected.pop("repeated_delivery", 0)
        trial.events["Slack faults"] = injected.total()
        trial.events["Discord faults"] = discord.server.faults.total()
        return trial.tally() | dict(sorted(trial.events.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=1000)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rate", type=float, default=4, help="questions a second")
    parser.add_argument("--kill-seconds", type=float, default=20, help="mean time between kills")
    options = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="redraft-faults-"))

    async def run():
        async with AsyncExitStack() as stack:
            return await measure(
                questions=options.questions,
                worker_count=options.workers,
                postgres=stack.enter_context(Postgres()) if options.postgres else None,
                seed=options.seed,
                rate=options.rate,
                kill_seconds=options.kill_seconds,
                folder=folder,
            )

    print(json.dumps(counts := asyncio.run(run()), indent=2))
    print(f"The workers' log is in {folder}.", file=sys.stderr)
    sys.exit(any(counts[failure] for failure in FAILURES))


if __name__ == "__main__":
    main()
