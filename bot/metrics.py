"""What `/metrics` reports. No label names a person or a channel."""

from collections import Counter as Tally
from collections.abc import Iterable
from functools import partial

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest

from core.desk.record import UNCLOSED
from core.model import Role, Usage

_SECONDS = (0.01, 0.05, 0.25, 1, 2.5, 5, 10, 20, 40, 80, 160, 320)


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        counter = partial(Counter, namespace="redraft", registry=self._registry)
        gauge = partial(Gauge, namespace="redraft", registry=self._registry)
        histogram = partial(Histogram, namespace="redraft", registry=self._registry)
        self.runs = counter("runs", "Runs that this worker ended.", ["outcome"])
        self.refusals = counter("refusals", "Questions that were refused.", ["kind"])
        self.stages = histogram("stage_seconds", "Time in each stage.", ["stage"], buckets=_SECONDS)
        self._tokens = counter("tokens", "Tokens used.", ["role", "direction"])
        self._queue = gauge("queue_depth", "Runs that wait for a slot, on all workers.")
        self._phases = gauge("open_runs", "Unfinished runs on all workers.", ["phase"])

    def used(self, role: Role, usage: Usage) -> None:
        self._tokens.labels(role, "input").inc(usage.input_tokens)
        self._tokens.labels(role, "output").inc(usage.output_tokens)

    def count_open_runs(self, phases: Iterable[str]) -> None:
        tally = Tally(phases)
        self._queue.set(tally["waiting"])
        for phase in UNCLOSED:
            self._phases.labels(phase).set(tally[phase])

    def render(self) -> bytes:
        return generate_latest(self._registry)
