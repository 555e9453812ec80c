"""The fake Slack's rate limits, and the faults that a test or benchmark injects."""

import math
import random
import time
from collections import Counter, defaultdict, deque

TRANSIENT = ("429", "500", "drop_before", "drop_after", "fatal_after")
"""`_after` faults strike once the write has landed."""

PER_MINUTE = {
    "chat.postMessage": 60,  # for each channel; the others are for the workspace
    "chat.postEphemeral": 100,
    "chat.update": 50,
    "chat.delete": 50,
    "conversations.history": 50,
    "conversations.info": 50,
    "conversations.members": 100,
    "conversations.open": 50,
    "conversations.replies": 50,
    "files.info": 100,
    "reactions.add": 50,
    "usergroups.list": 20,
    "users.info": 100,
    "users.list": 20,
}


class Refusal(Exception):
    def __init__(self, error, **fields):
        self.body = {"ok": False, "error": error, **fields}


def require(condition, error):
    if not condition:
        raise Refusal(error)


class Faults:
    def __init__(self, minute):
        self.minute = minute
        self.per_minute = dict(PER_MINUTE)
        self.retry_after = 1
        """What an injected 429 asks for, in seconds."""
        self.injected = Counter()
        self.limited = Counter()
        """Calls that went over a real limit, by method."""
        self._planned = defaultdict(deque)
        self._calls = defaultdict(deque)
        self._random = random.Random(0)
        self._rate = self._repeats = 0.0

    def plan(self, method, *faults):
        """The next calls meet these in turn: one of `TRANSIENT`, an error code, or None."""
        self._planned[method].extend(faults)

    def at_random(self, rate, *, repeats=0.0, seed=0):
        """A share of calls meets a transient fault, and a share of events is delivered twice."""
        self._rate, self._repeats, self._random = rate, repeats, random.Random(seed)

    def draw(self, method):
        fault = None
        if self._planned[method]:
            fault = self._planned[method].popleft()
        elif self._random.random() < self._rate:
            fault = self._random.choice(TRANSIENT)
        if fault:
            self.injected[fault] += 1
        return fault

    def repeats(self):
        repeated = self._random.random() < self._repeats
        self.injected["repeated_delivery"] += repeated
        return repeated

    def wait_for(self, method, channel):
        """Zero if the call is within its limit, or else the seconds for `Retry-After`."""
        calls = self._calls[method, channel if method == "chat.postMessage" else None]
        now = time.monotonic()
        while calls and calls[0] <= now - self.minute:
            calls.popleft()
        if len(calls) >= self.per_minute.get(method, math.inf):
            self.limited[method] += 1
            return math.ceil(calls[0] + self.minute - now)
        calls.append(now)
        return 0
