"""Correct a text: code's own fixes first, and then the reviser, for the faulty sentences alone."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from core.case import Case
from core.drafts import read_replacements, read_rewrite, with_plain_citations
from core.finding import REVIEWER, Finding, feedback_beside
from core.knowledge.terms import terms
from core.model import Failure, Reply
from core.prompts import revising
from core.steps import Steps
from core.text import editing
from core.text.figures import numerals
from core.text.sentences import Span

_CLAUSE_END = re.compile(r"[.,;:!?](?:\s|$)|[。，；：！？\n]")


class Correction(NamedTuple):
    fixed: str
    """The text with code's fixes alone."""
    left: Sequence[Finding]
    """What those fixes don't answer."""
    text: str
    """With the reviser's words too, if they were of use. Empty if it removed every sentence."""
    reply: Reply | Failure | None = None


def fix_by_code(case: Case, text: str, findings: Sequence[Finding]) -> Correction:
    """Apply the known fixes. Drop the objections that they answer, or the reviser may undo them."""
    fixes = [finding for finding in findings if finding.fix is not None]
    spans = [span for fix in fixes if (span := editing.span_of(fix, text))]

    def is_answered(objection: Finding) -> bool:
        if not (words := editing.span_of(objection, text)):
            return names_only_the_figures(objection, fixes)
        is_there = any(editing.overlap(span, words) for span in spans)
        return is_there and (case.is_small or names_only_the_figures(objection, fixes))

    kept = [f for f in findings if f.check != REVIEWER or f in fixes or not is_answered(f)]
    fixed, left = editing.apply_fixes(text, kept)
    return Correction(fixed, left, fixed)


def names_only_the_figures(objection: Finding, fixes: Sequence[Finding]) -> bool:
    """Whether each of its clauses is about a figure that the fixes change.

    If it meant more than that, the next review says so again.
    """
    changed = {n for f in fixes for n in numerals(f.quote) ^ numerals(f.fix or "")}
    clauses = [clause for clause in _CLAUSE_END.split(objection.problem) if clause.strip()]
    return all(changed & numerals(clause) for clause in clauses)


async def correct(
    case: Case, text: str, findings: Sequence[Finding], feedback: str, steps: Steps
) -> Correction:
    by_code = fix_by_code(case, text, findings)
    if not by_code.left:
        return by_code
    asked = [*by_code.left, *_summary_beside(by_code.left, feedback)]
    written, reply = await _ask_reviser(case, by_code.fixed, asked, steps)
    if case.sources and not case.transforms and written != by_code.fixed:
        written = with_plain_citations(written)
    return by_code._replace(text=written, reply=reply)


def _summary_beside(findings: Sequence[Finding], feedback: str) -> list[Finding]:
    """The reviewer's summary may say what its findings don't."""
    objections = [finding for finding in findings if finding.check == REVIEWER]
    summary = feedback_beside(objections, feedback)
    return [Finding(check=REVIEWER, quote="", problem=summary)] if objections and summary else []


async def _ask_reviser(
    case: Case, draft: str, findings: Sequence[Finding], steps: Steps
) -> tuple[str, Reply | Failure]:
    """The new draft, which is the old one if the reply is of no use."""
    faulty = editing.faulty_sentences(draft, findings)
    general = [finding for finding in findings if editing.span_of(finding, draft) is None]
    # Beside findings that quote the draft, the reviewer's loose feedback is mostly about those.
    if not faulty or any(finding.check != REVIEWER for finding in general):
        reply = await steps.complete(revising.rewrite(case, draft, findings))
        return read_rewrite(reply, draft) if isinstance(reply, Reply) else draft, reply

    listed = [(draft[start:end], found) for (start, end), found in faulty.items()]
    reply = await steps.complete(revising.replace(case, draft, listed, general))
    if isinstance(reply, Failure):
        return draft, reply
    replacements = read_replacements(reply, len(faulty))
    if replacements is None:
        return read_rewrite(reply, draft), reply
    spans = list(faulty)
    fitting = {spans[i]: editing.fitted(text, draft, spans[i]) for i, text in replacements.items()}
    if case.tends_to_copy:
        fitting = {at: new for at, new in fitting.items() if _corrects(new, draft, at)}
    # A reply that reached its limit after a whole replacement leaves no draft cut off.
    return editing.replace_sentences(draft, fitting), reply.but(cut_off=False)


def _corrects(replacement: str, draft: str, span: Span) -> bool:
    """Whether the replacement is a removal, or new words on the same subject."""
    new, old = (
        editing.without_citations(replacement),
        editing.without_citations(draft[slice(*span)]),
    )
    is_copy = new in editing.without_citations(draft)
    return not replacement or not (is_copy or set(terms(new)).isdisjoint(terms(old)))
