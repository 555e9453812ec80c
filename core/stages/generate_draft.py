"""The writer's first draft."""

from core import prompts
from core.case import Case
from core.drafts import gives_no_answer, read_draft, whole_sentences, with_plain_citations
from core.model import Failure
from core.run import Event, Run
from core.stages.find_sources import decline
from core.steps import Steps
from core.window import fit, room
from core.wording import counted

_SMALLEST_WINDOW = 2048
_SHORTENED = "The model reached its length limit, so the answer ends at its last whole sentence."


async def generate_draft(case: Case, run: Run, steps: Steps) -> tuple[Case, Run]:
    if room(case) < 0:
        return case, run.ended("failed", _too_long(case))
    fitted = fit(case)
    reply = await steps.complete(prompts.write(fitted))
    if isinstance(reply, Failure):
        return await _recover(case, run, steps, reply)
    draft, cut_off = read_draft(reply), reply.cut_off
    looks_up = fitted.sources and not case.transforms
    draft = with_plain_citations(draft) if looks_up else draft
    if looks_up and gives_no_answer(draft):
        run = run.but(usage=run.usage + reply.usage)
        if case.needs_sources:
            return case, decline(case, run)
        return await generate_draft(case.but(sources=()), run, steps)

    notes = (*run.notes, *_notes(case, fitted))
    # Asked to finish its answer, a small model only runs into the limit again.
    if cut_off and case.is_small and (whole := whole_sentences(draft)):
        draft, cut_off, notes = whole, False, (*notes, _SHORTENED)
    event = Event(stage="generate_draft", draft=draft, model=reply.model, cut_off=cut_off)
    return fitted, run.after(
        event, reply.usage, stage="review", answer=draft, sources=fitted.sources, notes=notes
    )


async def _recover(case: Case, run: Run, steps: Steps, failure: Failure) -> tuple[Case, Run]:
    window = case.model.context_window // 2
    if failure.kind == "too_long" and window >= _SMALLEST_WINDOW:
        smaller = case.but(model=case.model.but(context_window=window))
        return await generate_draft(smaller, run, steps)
    if failure.kind == "no_images" and case.question.images:
        note = "This model can't read images. Please paste the text from the screenshot."
        case = case.but(question=case.question.but(images=()))
        run = run.but(notes=(*run.notes, note))
        if case.needs_sources and not case.sources:
            return case, decline(case, run)
        return await generate_draft(case, run, steps)
    return case, run.ended("cancelled" if failure.kind == "cancelled" else "failed", failure.reason)


def _notes(case: Case, fitted: Case) -> list[str]:
    if case.searched and not fitted.sources:
        return ["The documents don't cover this, so the answer is from general knowledge."]
    is_chosen = case.question.collections and not case.question.origin.in_chat
    if is_chosen and case.mode.searches and not fitted.sources:
        return ["That collection holds no documents, so the answer is from general knowledge."]
    whole_text = case.sources == case.question.attachments or case.transforms
    if whole_text and len(fitted.sources) < len(case.sources):
        unit = "message" if case.transforms else "passage"
        return [
            f"The model had room for {len(fitted.sources)} of {counted(len(case.sources), unit)}."
        ]
    return []


def _too_long(case: Case) -> str:
    return (
        f"The question is too long for the model's window of {case.model.context_window:,} tokens. "
        "Shorten it, or use a larger model and raise MODEL_CONTEXT_WINDOW."
    )
