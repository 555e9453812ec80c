"""Ask the writer, who drafts, declines, asks back, or asks to look again."""

from collections.abc import Set

from core import drafts
from core.case import Case
from core.model import Failure, Reply, Usage
from core.prompts.writing import offers, write
from core.replying import with_the_askers_word
from core.run import Event, Run
from core.stages.consult_reference import articles_for
from core.stages.requests import another_task, decline, early_end, is_safe, to_look_up
from core.steps import Steps
from core.text.citations import citations
from core.text.wording import counted
from core.window import fit, room
from core.written import Written, read_written

_SMALLEST_WINDOW = 2048
_SHORTENED = "The model reached its length limit, so the answer ends at its last whole sentence."
_TOO_LONG = (
    "The question is too long for the model's window of {:,} tokens. "
    "Shorten it, or use a larger model and raise MODEL_CONTEXT_WINDOW."
)
_NO_DRAFT = "The model's reply held no answer."
_PASSED_OVER = "The model saw no answer in “{}”, so it answers from general knowledge."
"""Names the page, because a small model often misses an answer that the page holds."""
_ANOTHER_PART = "Another part of the question"


async def generate_draft(case: Case, run: Run, steps: Steps) -> tuple[Case, Run]:
    """The stage stays as it is if the writer wants `run.lookups[-1]` done first.

    `case` keeps every source until there is a draft, and `fitted` those that the writer saw.
    """
    if room(case) < 0:
        return case, run.ended("failed", _TOO_LONG.format(case.model.context_window))
    fitted = fit(case)
    reply = await steps.complete(write(fitted, run.lookups))
    if isinstance(reply, Failure):
        return await _recover(case, run, steps, reply)
    run = run.but(usage=run.usage + reply.usage)
    offered = offers(fitted, len(run.lookups))
    written = _read(fitted, reply, offered)

    if looking := to_look_up(case, written, offered, fitted.sources):
        case, lookup = looking
        return case, run.but(lookups=(*run.lookups, lookup), mode=case.mode.name)
    if other := another_task(case, written, offered):
        return await generate_draft(other, run.but(mode=other.mode.name), steps)
    if ended := early_end(fitted, run, written, offered):
        return case, ended
    if _finds_no_answer(fitted, written):
        if case.needs_sources:
            return case, decline(case, run)
        run = run.but(uncovered=_leaves_a_gap(case) and not written.general)
        if case.is_small:
            run = run.but(notes=(*run.notes, _PASSED_OVER.format(fitted.sources[0].name)))
        return await generate_draft(case.but(sources=(), is_general=True), run, steps)
    if written.has_json and not written.draft:
        return case, run.ended("failed", _NO_DRAFT)

    draft, cut_off = written.draft, reply.cut_off
    fitted = _as_drafted(fitted, written, offered)
    if not (fitted.sources or case.is_general):
        run = run.but(uncovered=_leaves_a_gap(case))
    notes = (*run.notes, *_notes(case, fitted))
    # Asked to finish its answer, a small model only runs into the limit again.
    if cut_off and case.is_small and (whole := drafts.whole_sentences(draft)):
        draft, cut_off, notes = whole, False, (*notes, _SHORTENED)
    event = Event(stage="generate_draft", draft=draft, model=reply.model, cut_off=cut_off)
    return fitted, run.after(
        event, Usage(), stage="review", answer=draft, sources=fitted.sources, notes=notes
    )


def _read(case: Case, reply: Reply, offered: Set[str]) -> Written:
    """Parse our JSON only if the prompt offered it. Otherwise any JSON is part of the answer."""
    text = drafts.read_draft(reply)
    if case.tends_to_copy and not case.transforms:
        text = drafts.without_our_frame(text, case.sources)
    knows_our_json = offered or (case.is_general and not case.is_small)
    written = read_written(text) if knows_our_json else Written(draft=text)
    looks_up = case.sources and not case.transforms
    return written.but(draft=drafts.with_plain_citations(written.draft)) if looks_up else written


def _finds_no_answer(case: Case, written: Written) -> bool:
    """Whether the writer found no answer in the documents. A refused request means that too."""
    if case.transforms or not (case.sources or case.writer_decides):
        return False
    is_request = written.search or written.read or written.general
    if is_request or (written.has_json and not written.draft):
        return not citations(written.draft)
    has_nothing = case.needs_sources and not (case.sources or case.question.images)
    return has_nothing or drafts.gives_no_answer(written.draft)


def _leaves_a_gap(case: Case) -> bool:
    """Whether an answer from general knowledge shows that the documents lack something."""
    earlier = case.question.earlier
    is_aside = (earlier and earlier.is_general) or case.question.images or case.is_chat
    return case.searched and not is_aside


def _as_drafted(case: Case, written: Written, offered: Set[str]) -> Case:
    """Record in the case what the review must know of how the draft came about."""
    is_clean = case.holds_only_the_question
    if case.is_far_off and not (case.needs_sources or citations(written.draft)):
        case = case.but(sources=(), is_general=True)  # answered from memory, at once
    if is_clean and case.articles is None:
        case = case.but(articles=articles_for(case.question.text, written))
    if case.sources and not case.transforms:
        named = filter(None, [*written.unanswered, written.decline, written.ask])
        parts = (part if is_safe(part, case) else _ANOTHER_PART for part in named)
        case = case.but(
            unanswered=tuple(dict.fromkeys(parts)) or drafts.said_to_be_open(written.draft)
        )
    if "edit" in offered and written.edit:
        case = case.but(mode=case.mode.but(rules=case.mode.rules.but(min_words=None)))
    case = with_the_askers_word(case, written.given if "given" in offered else None)
    return case.but(false_words=written.was_wrong)


async def _recover(case: Case, run: Run, steps: Steps, failure: Failure) -> tuple[Case, Run]:
    window = case.model.context_window // 2
    if failure.kind == "too_long" and window >= _SMALLEST_WINDOW:
        smaller = case.but(model=case.model.but(context_window=window))
        return await generate_draft(smaller, run, steps)
    if failure.kind == "no_images" and case.question.images:
        note = "This model can't read images. Please paste the text from the screenshot."
        case = case.but(question=case.question.but(images=()))
        run = run.but(notes=(*run.notes, note))
        if case.needs_sources and not (case.sources or case.writer_decides):
            return case, decline(case, run)
        return await generate_draft(case, run, steps)
    return case, run.ended("cancelled" if failure.kind == "cancelled" else "failed", failure.reason)


def _notes(case: Case, fitted: Case) -> list[str]:
    if case.is_small and case.is_general:
        return []  # the run already has the note _PASSED_OVER
    if case.searched and not (fitted.sources or case.needs_sources):
        return ["The documents don't cover this, so the answer is from general knowledge."]
    is_chosen = case.question.collections and not case.question.origin.in_chat
    if is_chosen and case.mode.searches and not fitted.sources:
        return ["That collection holds no documents, so the answer is from general knowledge."]
    whole_text = case.sources == case.question.attachments or case.transforms
    if whole_text and len(fitted.sources) < len(case.sources):
        total = counted(len(case.sources), "message" if case.transforms else "passage")
        return [f"The model had room for {len(fitted.sources)} of {total}."]
    return []
