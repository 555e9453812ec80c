"""What the writer may ask for instead of giving a draft."""

from collections.abc import Sequence, Set

from core.case import Case
from core.disputes import meant
from core.drafts import is_a_question_back, questions_in, states_nothing_new
from core.knowledge.intent import as_pasted, as_thread
from core.knowledge.pages import one_for_each_page
from core.knowledge.source import Source
from core.replying import as_a_reply
from core.run import Lookup, Run
from core.written import MOST_PAGES, Written

_SMALL_TALK = "This asks for nothing that the documents could answer."


def to_look_up(
    case: Case, written: Written, offered: Set[str], shown: Sequence[Source]
) -> tuple[Case, Lookup] | None:
    """`shown` has the sources as the writer's prompt numbered them."""
    wanted = [source.but(number=0) for source in shown if source.number in written.read]
    quotes = written.was_wrong if written.disputed is None else written.disputed
    if "disputed" in offered and quotes is not None and case.question.earlier:
        answer = meant(case.question.earlier, quotes)
        case, wanted = case.but(disputed=answer), [*answer.pages, *wanted]
    elif "search" not in offered or not (written.search or written.read):
        return None
    if not case.writer_decides:
        return case, Lookup()
    pages = tuple(one_for_each_page(wanted)[:MOST_PAGES])
    case = as_a_reply(case) if written.reply and "reply" in offered else case
    titles = tuple(page.title or page.document for page in pages)
    return case.but(to_read=pages), Lookup(searches=written.search or (), pages=titles)


def another_task(case: Case, written: Written, offered: Set[str]) -> Case | None:
    """The case to ask the writer afresh with. None of these is offered a second time."""
    if "articles" in offered and written.search and not written.draft and case.articles is None:
        return case.but(articles=written.search)
    if "reply" in offered and written.reply:
        return as_a_reply(case)
    if "rework" in offered and written.rework:
        thread = as_thread(case.question) if written.rework == "thread" else ()
        return case.but(sources=thread or as_pasted(case.question.text), is_far_off=False)
    return None


def early_end(case: Case, run: Run, written: Written, offered: Set[str]) -> Run | None:
    """End with a decline or a question back. Neither is reviewed, so code limits its words."""
    if "small_talk" in offered and written.small_talk:
        return run.but(small_talk=True).ended("declined", _SMALL_TALK)
    if "decline" not in offered:
        return None
    is_plain = is_a_question_back(written.draft) and not case.mode.for_customer
    question = written.draft if is_plain else questions_in(written.ask)
    if question and (is_plain or not written.draft) and is_safe(question, case):
        return ask_back(run, question)
    if not written.draft and (written.ask or written.decline or written.unanswered):
        return decline(case, run, written.decline if is_safe(written.decline, case) else "")
    return None


def is_safe(words: str, case: Case) -> bool:
    """Whether the writer's words can be shown without a review."""
    known = "\n".join([case.draft("").question, *(source.text for source in case.sources)])
    return states_nothing_new(words, known)


def decline(case: Case, run: Run, words: str = "") -> Run:
    """`words` are the writer's own, in the asker's language."""
    if case.searched or case.question.attachments:
        reason = words or "I don't know: the documents don't cover this."
    else:
        reason = "I don't know: I answer only from documents here, and there are none I may read."
    is_chat = case.is_chat and case.question.uninvited and not case.sources
    return run.but(answer="", small_talk=is_chat).ended("declined", reason)


def ask_back(run: Run, question: str) -> Run:
    return run.but(answer=question, clarifying=True).ended("declined")
