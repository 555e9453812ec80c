"""What a question inherits from the conversation before it, and may know of it."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import groupby

from core.desk.limits import DAY, HOUR
from core.desk.record import Record
from core.desk.staff import collections_for
from core.knowledge.access import Access
from core.knowledge.intent import transforms_the_thread
from core.knowledge.pages import one_for_each_page
from core.knowledge.source import Source
from core.modes.mode import DEFAULT_MODE
from core.question import Answer, Audience, Earlier, File, Question, Turn
from core.run import Run
from core.text.editing import without_citations
from core.text.wording import shortened

MOST_FILES = 5
_MOST_DISPUTABLE = 5
_NAMES_LENGTH = 300
_MOST_ATTACHED_PASSAGES = 2_000
"""As many as one message can bring."""


def inherited_from(last: Record, question: Question) -> Question:
    """Outside chat: fill in what a follow-up leaves open from the run that it follows."""
    collections = question.collections
    return question.but(
        mode=question.mode or last.run.mode,
        collections=last.question.collections if collections is None else collections,
        documents_only=question.documents_only or last.question.documents_only,
    )


def settled_in_chat(
    record: Record,
    earlier: Sequence[Record],
    audience: Audience,
    access: Access,
    modes: Container[str],
) -> Question:
    """The question with its mode, the collections that it may read, and whom it comes from."""
    question, origin = record.question, record.question.origin
    channel = access.channel(origin)
    # A follow-up on a draft in a DM goes by the channel that the draft was asked for in.
    draft = earlier[0] if earlier and record.asked_at - earlier[0].asked_at < DAY else record
    collections = collections_for(origin, audience, access)
    if reads_as := origin.reads_as or draft.question.origin.reads_as:
        collections += collections_for(origin.but(channel=reads_as), audience, access)
    # A DM is one endless conversation, in which yesterday's story shouldn't set today's mode.
    is_recent = earlier and record.asked_at - earlier[-1].asked_at < HOUR
    inherited = earlier[-1].run.mode if is_recent else None
    wished = (question.mode, inherited, channel.mode, DEFAULT_MODE)
    # Where outsiders write and there are staff, only staff can vouch for an offer.
    is_outsider = bool(channel.staff) and audience != "member" and not channel.is_staff(origin)
    return question.but(
        mode=next(name for name in wished if name in modes),
        collections=tuple(dict.fromkeys(collections)),
        documents_only=question.documents_only
        or (draft.question.from_customer and draft.question.documents_only),
        from_outsider=is_outsider or question.uninvited,
    )


def since_the_last_draft(earlier: Sequence[Record]) -> Sequence[Record]:
    """Drop what precedes the newest draft, since an agent's DM has drafts for many customers."""
    drafts = (
        n for n, r in enumerate(earlier) if r.question.from_customer and r.question.origin.private
    )
    return earlier[max(drafts, default=0) :]


def beyond_the_limit(question: Question) -> list[File]:
    """The files that a question leaves unread only because it has too many."""
    return [file for file in question.files if not file.unreadable][MOST_FILES:]


def with_earlier_files(
    question: Question, earlier: Sequence[Record], messages: Sequence[Turn]
) -> Question:
    """Add the files of earlier messages, newest first, unless a run has had them already."""
    # A run that ended before it was settled has read none of its files.
    settled = (r.question for r in earlier if r.question.collections is not None)
    had = {file.id for file in question.files}
    for each in settled:
        had |= {file.id for file in set(each.files).difference(beyond_the_limit(each))}
    new = {f.id: f for turn in reversed(messages) for f in turn.files if f.id not in had}
    if new and transforms_the_thread(question):
        names = shortened(", ".join(file.name for file in new.values()), _NAMES_LENGTH)
        note = f"These were not read, only the messages: {names}. Ask about one to have it read."
        return question.but(notes=(*question.notes, note))
    return question.but(files=(*question.files, *new.values()))


def with_history(
    question: Question, earlier: Sequence[Record], messages: Sequence[Turn]
) -> Question:
    """Join our own stored runs with the messages that the platform let us read."""
    turns: dict[str, Turn] = {
        turn.message or str(i): _naming_its_files(turn) for i, turn in enumerate(messages)
    }
    for record in earlier:
        asked = record.question.origin
        key = asked.written_as or record.run.id
        is_theirs = asked.user == question.origin.user and not record.question.from_customer
        turn = turns.get(key) or Turn(
            speaker="asker" if is_theirs else "other",
            text="",
            user=record.question.author or asked.user,
            message=asked.message,
            at=record.asked_at,
        )
        turns[key] = turn.but(text=record.question.text)
        if _has_answered(question, record):
            # Its numbers would point at this run's sources, which are others.
            answer = without_citations(record.run.current_answer)
            turns[f"{record.run.id} answered"] = Turn(speaker="bot", text=answer, at=turn.at)
    turns.pop(question.origin.written_as, None)
    history = sorted((turn for turn in turns.values() if turn.text), key=lambda turn: turn.at)
    return _with_earlier_files(question.but(history=tuple(history)), earlier)


def with_few_passages(newest_first: Iterable[Record], *, held: int = 0) -> Iterator[Record]:
    """Once a question could use no more passages, keep only the names of the older files.

    A thread's files would otherwise all be in memory at once. `held` passages come before these.
    """
    for record in newest_first:
        question = record.question
        if held >= _MOST_ATTACHED_PASSAGES:
            names = dict.fromkeys(passage.document for passage in question.attachments)
            question = question.but(attachments=tuple(Source(text="", document=n) for n in names))
        held += len(question.attachments)
        yield record.but(question=question)


def _with_earlier_files(question: Question, earlier: Sequence[Record]) -> Question:
    """Add the files of the newest messages that fit, and tell the asker of the others."""
    kept = dict.fromkeys(question.attachments)
    dropped: list[str] = []
    for record in reversed(earlier):
        for name, passages in groupby(record.question.attachments, lambda each: each.document):
            new = dict.fromkeys(passage for passage in passages if passage not in kept)
            is_loaded = all(passage.text for passage in new)
            if is_loaded and len(kept) + len(new) <= _MOST_ATTACHED_PASSAGES:
                kept |= new
            elif is_loaded or name not in (passage.document for passage in kept):
                dropped.append(name)
    if not dropped:
        return question.but(attachments=tuple(kept))
    more = f" and {len(dropped) - 3} more" if dropped[3:] else ""
    note = (
        "This thread has more files than I can read at once, so I left out "
        f"{', '.join(dropped[:3])}{more}. Attach a file again to ask about it."
    )
    return question.but(attachments=tuple(kept), notes=(*question.notes, note))


def last_answer(question: Question, earlier: Sequence[Record]) -> Earlier | None:
    """The answer that the question follows. The caller must bring its sources up to date."""
    answers = [r.run for r in earlier if _has_answered(question, r) and not r.run.clarifying]
    if not answers:
        return None
    run = answers[-1]
    return Earlier(
        answers=tuple(
            Answer(
                run_id=each.id,
                text=without_citations(each.answer),
                pages=tuple(one_for_each_page(_rested_on(each))),
            )
            for each in answers[-_MOST_DISPUTABLE:]
        ),
        sources=_rested_on(run),
        is_general=not run.amendment and all(s.kind == "reference" for s in run.sources),
        articles=tuple({s.title: None for s in run.cited_sources if s.kind == "reference"}),
        for_customer=run.for_customer,
    )


def for_another_customer(earlier: Earlier) -> Earlier:
    """Drop the agent's own words: an offer to one customer is no evidence for the next."""
    sources = tuple(source for source in earlier.sources if source.kind != "asker")
    return earlier.but(sources=sources, for_customer=False)


def _naming_its_files(turn: Turn) -> Turn:
    names = ", ".join(file.name for file in turn.files)
    return turn.but(
        text=f"{turn.text}\n[Attached: {names}]".strip() if names else turn.text, files=()
    )


def _rested_on(run: Run) -> tuple[Source, ...]:
    return run.cited_sources or (() if run.amendment else run.sources)


def _has_answered(question: Question, record: Record) -> bool:
    was_shown = record.posted or not record.question.origin.in_chat
    return bool(was_shown and record.run.outcome and record.run.answer) and _may_see(
        question, record
    )


def _may_see(question: Question, record: Record) -> bool:
    """Whether the question may read every collection that the earlier answer could draw on."""
    ours, theirs = question.collections, record.question.collections
    if ours is None or (theirs is None and not question.origin.in_chat):
        return ours is None
    return set(theirs or ()) <= set(ours)
