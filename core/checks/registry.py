"""The list of checks, and how their findings are joined."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

from core.checks import form, rules
from core.checks.draft import Draft
from core.finding import Finding

MAX_FINDINGS = 20
_MAX_FROM_ONE_CHECK = 200


@dataclass(frozen=True)
class Check:
    label: str
    """What it looks at, in words for people."""
    find: Callable[[Draft], Iterable[Finding]]
    applies: Callable[[Draft], bool] = lambda _: True


def _nothing(_: Draft) -> Iterable[Finding]:
    return ()


CHECKS: Mapping[str, Check] = {
    "form": Check("form", form.find),
    "rules": Check("the mode's rules", rules.find, rules.applies),
    **{
        name: Check(name, _nothing, lambda _: False)
        for name in "arithmetic comparisons dates chemistry citations facts negation support".split()
    },
}


def run_checks(draft: Draft, names: Iterable[str]) -> tuple[Finding, ...]:
    """The gravest findings of the named checks, in the draft's order."""
    found = [
        finding
        for check in _applying(draft, names)
        for finding in islice(check.find(draft), _MAX_FROM_ONE_CHECK)
    ]
    return tuple(sorted(found[:MAX_FINDINGS], key=lambda finding: finding.start or 0))


def checked(draft: Draft, names: Iterable[str]) -> tuple[str, ...]:
    """The labels of the named checks that had something to look at."""
    return tuple(check.label for check in _applying(draft, names))


def risk(findings: Iterable[Finding]) -> float:
    """From 0 to 1: how likely it is that the draft has a fault."""
    return max((1.0 if f.grade == "error" else f.strength for f in findings), default=0.0)


def _applying(draft: Draft, names: Iterable[str]) -> list[Check]:
    return [CHECKS[name] for name in dict.fromkeys(names) if CHECKS[name].applies(draft)]
