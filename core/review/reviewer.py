"""Ask the reviewer model, and turn its objections into findings."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from core.case import Case
from core.finding import REVIEWER, Finding
from core.model import Failure, Reply
from core.prompts import reviewing
from core.replies import Objection, Review, read_review
from core.review.claims import Claim
from core.review.marks import as_citations
from core.steps import Completing

_MOST_DOUBTS = 5
_FAINTEST_DOUBT = 0.4
_SHORTEST_ECHO = 4
_ECHO_SHARE = 0.9
_MOST_WORDS_COMPARED = 600
_UNREADABLE = Failure(kind="refused", reason="The reviewer's reply could not be read, twice.")


async def ask_reviewer(
    case: Case,
    draft: str,
    raised: Sequence[Finding],
    steps: Completing,
    *,
    known: Sequence[Claim] = (),
) -> tuple[Review | Failure, list[Reply]]:
    """A review is asked for once more if it is unreadable, or if none of its reasons is of use.

    `known` has a claim for each sentence, with the receipts that an earlier review gave.
    """
    worth_weighing = [finding for finding in raised if finding.strength >= _FAINTEST_DOUBT]
    doubts = sorted(worth_weighing, key=lambda finding: -finding.strength)[:_MOST_DOUBTS]
    settled = [n for n, claim in enumerate(known, start=1) if claim.status != "unbacked"]
    replies: list[Reply] = []
    for again in (False, True):
        request = reviewing.review(case, draft, doubts, settled=settled, again=again)
        if isinstance(reply := await steps.complete(request), Failure):
            return reply, replies
        replies.append(reply)
        if not (read := read_review(reply)):
            continue
        verdict = _without_echoes(read, draft)
        if case.asks_receipts:
            verdict = verdict.but(feedback=as_citations(verdict.feedback))
        quotes_the_draft = any(_locate(objection, draft, ()) for objection in verdict.findings)
        has_reason = verdict.feedback or quotes_the_draft or not (read.feedback or read.findings)
        stands = verdict.has_problems or any(finding.stands_alone for finding in raised)
        if verdict.decision == "pass" or has_reason or stands:
            return verdict, replies
        doubts = []  # a small model that is shown doubts says "revise" whatever they are
    return _UNREADABLE, replies


def objections(
    draft: str, verdict: Review, raised: Sequence[Finding], problems: Sequence[Finding]
) -> list[Finding]:
    """All that the reviewer holds against the draft. `problems` are those of its receipts."""
    if verdict.decision == "pass":
        return list(problems)
    found = [*problems, *(f for o in verdict.findings if (f := _locate(o, draft, raised)))]
    if found or (not verdict.feedback and any(finding.stands_alone for finding in raised)):
        return found
    problem = verdict.feedback or "The reviewer asked for a revision, and gave no reason."
    return [Finding(check=REVIEWER, quote="", problem=problem)]


def _without_echoes(verdict: Review, draft: str) -> Review:
    """Drop reasons that only copy the draft, as small models' do. One new word keeps a reason."""
    known = _words(draft)

    def echoes(text: str) -> bool:
        words = _words(text)
        if not words or not set(words) <= set(known):
            return False
        runs = SequenceMatcher(a=words, b=known, autojunk=False).get_matching_blocks()
        copied = sum(run.size for run in runs if run.size >= _SHORTEST_ECHO)
        return copied >= _ECHO_SHARE * len(words)

    return verdict.but(
        feedback="" if echoes(verdict.feedback) else verdict.feedback,
        findings=tuple(found for found in verdict.findings if not echoes(found.problem)),
    )


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())[:_MOST_WORDS_COMPARED]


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
