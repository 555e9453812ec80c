"""A review: the checks by code, joined with the reviewer model's verdict."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from core import prompts
from core.case import Case
from core.checks.registry import checked
from core.finding import REVIEWER, Finding
from core.model import Failure, Reply, Usage
from core.replies import Objection, Review, read_review
from core.run import Event, Run
from core.stages.verify import verify
from core.steps import Steps

_MOST_DOUBTS = 5
_FAINTEST_DOUBT = 0.4
_SHORTEST_ECHO = 4
_ECHO_SHARE = 0.9
_MOST_WORDS_COMPARED = 600
_UNREADABLE = Failure(kind="refused", reason="The reviewer's reply could not be read, twice.")


async def review(case: Case, run: Run, steps: Steps) -> Run:
    written = run.events[-1]
    draft = case.draft(run.answer, cut_off=written.cut_off)
    raised = [*await steps.check(draft, case.checks), *written.findings]
    looked_at = checked(draft, case.checks)
    usage = Usage()
    if case.mode.verifies and not case.sources and not run.revisions:
        doubts, usage = await verify(case, run.answer, steps)
        raised += doubts
        looked_at += ("key figures asked again",) if usage.calls else ()

    verdict, replies = await ask_reviewer(case, run.answer, raised, steps)
    usage = sum((reply.usage for reply in replies), usage)
    if isinstance(verdict, Failure) and verdict.kind == "cancelled":
        return run.but(usage=run.usage + usage).ended("cancelled", verdict.reason)

    findings = standing(run.answer, raised, verdict)
    is_read = isinstance(verdict, Review)
    event = Event(
        stage="review",
        decision="revise" if findings else "pass" if is_read else "unreviewed",
        feedback=feedback(verdict, findings),
        findings=findings,
        checked=looked_at,
        model=replies[-1].model if is_read else None,
    )
    again = bool(findings) and run.revisions < run.max_revisions
    return run.after(event, usage, stage="revise" if again else "finalize")


async def ask_reviewer(
    case: Case, draft: str, raised: Sequence[Finding], steps: Steps
) -> tuple[Review | Failure, list[Reply]]:
    """A review is asked for once more if it is unreadable, or if none of its reasons is of use."""
    worth_weighing = [finding for finding in raised if finding.strength >= _FAINTEST_DOUBT]
    doubts = sorted(worth_weighing, key=lambda finding: -finding.strength)[:_MOST_DOUBTS]
    replies: list[Reply] = []
    for again in (False, True):
        reply = await steps.complete(prompts.review(case, draft, doubts, again=again))
        if isinstance(reply, Failure):
            return reply, replies
        replies.append(reply)
        if not (read := read_review(reply)):
            continue
        verdict = _without_echoes(read, draft)
        quotes_the_draft = any(_locate(objection, draft, ()) for objection in verdict.findings)
        has_reason = verdict.feedback or quotes_the_draft or not (read.feedback or read.findings)
        if verdict.decision == "pass" or has_reason or any(f.stands_alone for f in raised):
            return verdict, replies
        doubts = []  # a small model that is shown doubts says "revise" whatever they are
    return _UNREADABLE, replies


def _without_echoes(verdict: Review, draft: str) -> Review:
    """Small models copy the draft where their reasons should be. A correction adds a word."""
    known = _words(draft)

    def echoes(text: str) -> bool:
        words = _words(text)
        runs = SequenceMatcher(a=words, b=known, autojunk=False).get_matching_blocks()
        copied = sum(run.size for run in runs if run.size >= _SHORTEST_ECHO)
        return bool(words) and set(words) <= set(known) and copied >= _ECHO_SHARE * len(words)

    return verdict.but(
        feedback="" if echoes(verdict.feedback) else verdict.feedback,
        findings=tuple(found for found in verdict.findings if not echoes(found.problem)),
    )


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())[:_MOST_WORDS_COMPARED]


def standing(
    draft: str, raised: Sequence[Finding], verdict: Review | Failure | None
) -> tuple[Finding, ...]:
    """What no model can overrule, then what the reviewer holds against the draft."""
    findings = [finding for finding in raised if finding.stands_alone]
    if not isinstance(verdict, Review) or verdict.decision == "pass":
        return tuple(findings)
    located = [found for o in verdict.findings if (found := _locate(o, draft, raised))]
    if not located and (verdict.feedback or not findings):
        problem = verdict.feedback or "The reviewer asked for a revision, and gave no reason."
        located = [Finding(check=REVIEWER, quote="", problem=problem)]
    return tuple(dict.fromkeys(findings + located))


def feedback(verdict: Review | Failure, findings: Sequence[Finding]) -> str:
    if isinstance(verdict, Failure):
        return verdict.reason
    if verdict.decision == "pass" and findings:
        return "The reviewer model passed it, but the checks did not."
    return verdict.feedback


def _locate(objection: Objection, draft: str, raised: Sequence[Finding]) -> Finding | None:
    """None if the quote isn't in the draft, allowing for case, spacing and typographic marks."""
    problem = objection.problem.strip()
    words = objection.quote.strip().strip('"“”…').split()
    if not words:
        return Finding(check=REVIEWER, quote="", problem=problem) if problem else None
    pattern = r"[\s*_]+".join(re.sub("['’]", "['’]", re.escape(word)) for word in words)
    if not (match := re.search(pattern, draft, re.IGNORECASE)):
        return None
    doubt = next((finding for finding in raised if finding.quote == match[0]), None)
    return Finding(
        check=REVIEWER,
        quote=match[0],
        start=match.start(),
        problem=problem or "The reviewer objects to these words.",
        evidence=objection.evidence or (doubt.evidence if doubt else ""),
    )
