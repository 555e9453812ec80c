"""Ask the writer, who drafts, declines, asks back, or asks to look again."""

from core import prompts
from core.case import Case
from core.citations import citations
from core.drafts import (
    gives_no_answer,
    is_a_question_back,
    read_draft,
    said_to_be_open,
    states_nothing_new,
    whole_sentences,
    with_plain_citations,
)
from core.knowledge.intent import as_pasted, as_thread
from core.knowledge.pages import one_for_each_page
from core.model import Failure, Reply, Usage
from core.replying import as_a_reply, with_the_askers_word
from core.run import Event, Lookup, Run
from core.stages.endings import ask_back, decline
from core.steps import Steps
from core.window import fit, room
from core.wording import counted
from core.written import MOST_PAGES, Written, read_written

_SMALLEST_WINDOW = 2048
_SHORTENED = "The model reached its length limit, so the answer ends at its last whole sentence."
_SMALL_TALK = "This asks for nothing that the documents could answer."


async def generate_draft(case: Case, run: Run, steps: Steps) -> tuple[Case, Run]:
    """The stage stays as it is if the writer wants `run.lookups[-1]` done first."""
    if room(case) < 0:
        return case, run.ended("failed", _too_long(case))
    fitted = fit(case)
    reply = await steps.complete(prompts.write(fitted, run.lookups))
    if isinstance(reply, Failure):
        return await _recover(case, run, steps, reply)
    run = run.but(usage=run.usage + reply.usage)
    written = _read(fitted, reply)

    if looking := _looking(case, fitted, run, written):
        return looking
    if turned := _turned(case, written):
        return await generate_draft(turned, run.but(mode=turned.mode.name), steps)
    if fitted.writer_decides and (ended := _ended(fitted, run, written)):
        return case, ended
    if (fitted.sources or fitted.writer_decides) and _has_no_answer(fitted, written):
        if case.needs_sources:
            return case, decline(case, run)
        return await generate_draft(_general(case), run, steps)
    return _drafted(case, fitted, run, written, reply)


def _read(case: Case, reply: Reply) -> Written:
    """Only a writer who was offered our JSON is read as having used it."""
    text = read_draft(reply)
    was_offered = case.writer_decides or case.may_hold_instructions or case.may_name_articles
    was_offered = was_offered or case.question.earlier is not None
    if case.transforms:
        return Written(draft=text)
    written = read_written(text) if was_offered and not case.is_small else Written(draft=text)
    return written.but(draft=with_plain_citations(written.draft)) if case.sources else written


def _looking(case: Case, fitted: Case, run: Run, written: Written) -> tuple[Case, Run] | None:
    wanted = [source.but(number=0) for source in fitted.sources if source.number in written.read]
    earlier, rounds = case.question.earlier, len(run.lookups)
    if earlier and (written.disputed or written.was_wrong) and case.may_dispute(rounds):
        case, wanted = case.but(is_disputed=True), [*earlier.sources, *wanted]
    elif not (case.may_look(rounds) and (written.search or written.read)):
        return None
    pages = one_for_each_page(wanted)[:MOST_PAGES] if case.writer_decides else []
    searches = written.search if case.writer_decides else ()
    lookup = Lookup(searches=searches, pages=tuple(page.title or page.document for page in pages))
    case = as_a_reply(case) if written.reply and case.may_turn_to_a_reply else case
    return case.but(to_read=tuple(pages)), run.but(
        lookups=(*run.lookups, lookup), mode=case.mode.name
    )


def _turned(case: Case, written: Written) -> Case | None:
    """The case for another kind of task, for which the writer is asked afresh. Each comes once."""
    if case.may_name_articles and written.search and not (written.draft or case.articles):
        return case.but(articles=written.search)
    if written.reply and case.may_turn_to_a_reply:
        return as_a_reply(case)
    if written.rework and case.writer_decides and not case.question.uninvited:
        thread = as_thread(case.question) if written.rework == "thread" else ()
        return case.but(sources=thread or as_pasted(case.question.text))
    return None


def _ended(case: Case, run: Run, written: Written) -> Run | None:
    """A decline or a question back gets no review, so it may not state a fact."""
    if written.small_talk and case.question.uninvited:
        return run.but(small_talk=True).ended("declined", _SMALL_TALK)
    known = "\n".join([case.draft("").question, *(source.text for source in case.sources)])
    is_plain = is_a_question_back(written.draft) and not case.mode.for_customer
    question = written.ask or (written.draft if is_plain else "")
    if question and states_nothing_new(question, known):
        return ask_back(run, question)
    if written.ask or written.decline or (written.unanswered and not written.draft):
        is_fit = states_nothing_new(written.decline, known)
        return decline(case, run, written.decline if is_fit else "")
    return None


def _has_no_answer(case: Case, written: Written) -> bool:
    """A request that can't be granted counts too."""
    if case.transforms:
        return False
    is_a_request = not written.draft and written != Written()
    return written.general or is_a_request or gives_no_answer(written.draft)


def _general(case: Case) -> Case:
    return case.but(sources=(), is_general=True, is_far_off=False)


def _drafted(
    case: Case, fitted: Case, run: Run, written: Written, reply: Reply
) -> tuple[Case, Run]:
    draft, cut_off = written.draft, reply.cut_off
    articles = (written.search or case.articles) if fitted.may_name_articles else ()
    if case.is_far_off and not (case.needs_sources or citations(draft)):
        # It has answered from general knowledge at once, with the passages in view.
        fitted = _general(fitted).but(is_far_off=True)
    notes = (*run.notes, *_notes(case, fitted))
    # Asked to finish its answer, a small model only runs into the limit again.
    if cut_off and case.is_small and (whole := whole_sentences(draft)):
        draft, cut_off, notes = whole, False, (*notes, _SHORTENED)
    looked_up = fitted.sources and not fitted.transforms
    fitted = with_the_askers_word(fitted, written.given).but(
        articles=articles,
        overturns=case.is_disputed and written.was_wrong,
        unanswered=written.unanswered or (said_to_be_open(draft) if looked_up else ()),
    )
    if written.edit and case.question.earlier:
        fitted = fitted.but(mode=case.mode.but(rules=case.mode.rules.but(min_words=None)))
    event = Event(stage="generate_draft", draft=draft, model=reply.model, cut_off=cut_off)
    return fitted, run.after(
        event, Usage(), stage="review", answer=draft, sources=fitted.sources, notes=notes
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
        if case.needs_sources and not (case.sources or case.writer_decides):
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
