"""The list of checks, and how their findings are joined."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from core.checks import citations, form, negation, rules
from core.checks.arithmetic import check as arithmetic
from core.checks.chemistry import check as chemistry
from core.checks.comparisons import check as comparisons
from core.checks.dates import check as dates
from core.checks.draft import Draft
from core.checks.facts import check as facts
from core.checks.support import check as support
from core.checks.support.echoes import is_a_sources_own
from core.checks.support.language import shares_language
from core.finding import STRONG_DOUBT, Finding

MAX_FINDINGS = 20
_MAX_FROM_ONE_CHECK = 200


@dataclass(frozen=True)
class Check:
    label: str
    """What it looks at, in words for people."""
    find: Callable[[Draft], Iterable[Finding]]
    applies: Callable[[Draft], bool] = lambda _: True
    computes: bool = False
    """It tests the draft against itself, so a source that says the same overrules it."""
    reads_receipts: bool = False
    """It tests the draft against the sources, so it runs once the reviewer has given receipts."""
    tests_statements: bool = False
    """It finds statements that the sources lack or contradict."""
    allows_rewording: bool = True
    """False if it must skip a summary or translation, which is meant to use other words."""
    estimates: bool = False
    """It guesses from new words, so it would take an analogy or a paraphrase for an invention."""
    removes_from: float = math.inf
    """The strength from which `documents_only` removes a small model's unfixable sentence."""


CHECKS: Mapping[str, Check] = {
    "form": Check("form", form.find),
    "rules": Check("the mode's rules", rules.find, rules.applies),
    "arithmetic": Check("arithmetic", arithmetic.find, arithmetic.applies, computes=True),
    "comparisons": Check("comparisons", comparisons.find, comparisons.applies, computes=True),
    "dates": Check("dates", dates.find, dates.applies, computes=True),
    "chemistry": Check("chemical equations", chemistry.find, chemistry.applies, computes=True),
    "citations": Check(
        "citations", citations.find, citations.applies, reads_receipts=True, allows_rewording=False
    ),
    "facts": Check(
        "figures and names",
        facts.find,
        lambda draft: bool(draft.sources),
        reads_receipts=True,
        tests_statements=True,
        removes_from=STRONG_DOUBT,
    ),
    "negation": Check(
        "negations",
        negation.find,
        shares_language,
        reads_receipts=True,
        tests_statements=True,
        allows_rewording=False,
    ),
    "support": Check(
        "support by the sources",
        support.find,
        support.applies,
        reads_receipts=True,
        tests_statements=True,
        allows_rewording=False,
        estimates=True,
        removes_from=0.7,
    ),
}
STATEMENT_CHECKS = frozenset(name for name, check in CHECKS.items() if check.tests_statements)


def run_checks(draft: Draft, names: Iterable[str]) -> tuple[Finding, ...]:
    """The findings of the named checks, the gravest first, and each fault once."""
    return joined(
        finding
        for check in _applying(draft, names)
        for finding in islice(check.find(draft), _MAX_FROM_ONE_CHECK)
        if not (check.computes and is_a_sources_own(finding, draft))
    )


def joined(found: Iterable[Finding]) -> tuple[Finding, ...]:
    kept: list[Finding] = []
    for finding in sorted(found, key=_gravity, reverse=True):
        if len(kept) < MAX_FINDINGS and not any(_covers(graver, finding) for graver in kept):
            kept.append(finding)
    return tuple(kept)


def checked(draft: Draft, names: Iterable[str]) -> tuple[str, ...]:
    """The labels of the named checks that had something to look at."""
    return tuple(check.label for check in _applying(draft, names))


def risk(findings: Iterable[Finding]) -> float:
    """From 0 to 1, and at least `STRONG_DOUBT` exactly when a finding stands alone.

    The gravest finding sets it, and the others move it up within its half of the scale.
    """
    strengths = [1.0 if f.grade == "error" else f.strength for f in findings]
    gravest, *others = sorted(strengths, reverse=True) or [0.0]
    room = (1 if gravest >= STRONG_DOUBT else STRONG_DOUBT) - gravest
    return gravest + room * (1 - math.prod(1 - strength for strength in others)) / 2


def _gravity(finding: Finding) -> tuple[bool, bool, bool, float]:
    is_fixable = finding.stands_alone and finding.fix is not None
    return finding.grade == "error", finding.stands_alone, is_fixable, finding.strength


def _covers(graver: Finding, other: Finding) -> bool:
    """Whether the other is the same fault, seen a second time."""
    if graver.start is None or other.start is None:
        return graver == other
    ends = graver.start + len(graver.quote), other.start + len(other.quote)
    if max(graver.start, other.start) >= min(ends):
        return False
    if graver.check == other.check or other.grade == "error":
        return graver.problem == other.problem
    if other.fix is not None:
        return graver.fix is not None
    # A wrong citation or figure doesn't explain why nothing else in its sentence has a source.
    return not other.stands_alone or (graver.start <= other.start and ends[1] <= ends[0])


def _applying(draft: Draft, names: Iterable[str]) -> list[Check]:
    bare = draft.but(claims=()) if draft.claims else draft
    checks = (CHECKS[name] for name in dict.fromkeys(names))
    return [check for check in checks if _applies(check, draft if check.reads_receipts else bare)]


@lru_cache(maxsize=2048)  # a review asks twice, with other runs in between
def _applies(check: Check, draft: Draft) -> bool:
    return check.applies(draft)
