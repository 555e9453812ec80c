"""What people see in chat. Each view is a pure function, so a repeated edit is harmless."""

from collections.abc import Callable, Iterable, Sequence, Set

from adapters.chat.actions import actions_for
from adapters.chat.content import Block, ChatLine, ChatView, CodeBlock, Span
from adapters.chat.findings import Size, feedback_blocks, finding_lines
from adapters.chat.inline import literal, one_line
from adapters.chat.markdown import parse
from adapters.chat.receipts import receipt_lines
from adapters.chat.reviews import review_blocks
from adapters.chat.sections import quoted, sections, source_lines, source_name, texts, title, titled
from core.finding import CORRECTED_TEXT, Verdict
from core.knowledge.source import Source
from core.review.claims import STATUS_WORDS, not_checked
from core.run import Amendment, Run
from core.status import FOUND_WRONG, LEFT_OPEN, OUT_OF_DATE, headline, left_open, status_line
from core.text.links import live_urls, urls_held
from core.text.wording import counted, shortened

_NEAREST = 3
_EXCERPT = 200
_QUESTION = 500
_SIZES = (Size(6, 240), Size(5, 180), Size(4, 150), Size(3, 120), Size(2, 100), Size(1, 50))


def answer_view(run: Run, *, show_drafts: bool, quote_question: bool = False) -> ChatView:
    """The one message that shows a run, at any stage."""
    live = live_urls(run)
    question = quoted(run.topic, _QUESTION, live) if quote_question else []
    if run.amendment:
        return _amended_view(run, run.amendment, question)
    shown = _shows_text(run, show_drafts)
    content = sections(
        question,
        [title(FOUND_WRONG)] if run.corrected_by else (),
        [title(OUT_OF_DATE)] if run.outdated else (),
        parse(run.answer, live) if shown else (),
        _left_open(run, live) if shown and not run.for_customer else (),
        _open_findings(run, live) if shown else (),
        texts([run.reason], live),
        source_lines(run.cited_sources) if shown and not run.for_customer else (),
        _nearest(run.sources, live) if not shown and run.outcome not in (None, "cancelled") else (),
        texts(run.notes, live) if not (shown and run.for_customer) else (),
    )
    # The rest of the status line describes the draft, so it goes only with one.
    status = status_line(run) if shown else headline(run)
    return ChatView(content, status, actions_for(run, has_answer=shown and not run.clarifying))


def _amended_view(run: Run, amendment: Amendment, question: Iterable[Block]) -> ChatView:
    """Staff have had the last word, so neither findings nor a reason stand beside it."""
    if amendment.kind == "removed":
        content = sections(question, [ChatLine((Span("This answer was removed."),))])
        return ChatView(content, headline(run), actions_for(run, has_answer=False))
    written = run.answer if amendment.kind == "corrected" else ""
    content = sections(
        question,
        [title(OUT_OF_DATE)] if run.outdated else (),
        parse(run.answer, live_urls(run) | urls_held((), written)),
        () if run.for_customer else source_lines(run.cited_sources),
    )
    return ChatView(content, headline(run), actions_for(run, has_answer=True))


def review_view(
    run: Run,
    *,
    show_drafts: bool,
    fits: Callable[[ChatView], bool] = lambda _: True,
    is_agent_told: bool = False,
) -> ChatView | None:
    """The message that follows the answer, with as much detail as `fits` into one message.

    `is_agent_told`: they have had `open_points_view` in private, so it is left out here.
    """
    if run.outcome in (None, "cancelled") or is_replaced(run):
        return None
    live = live_urls(run)
    reviewed = any(review.decision != "unreviewed" or review.findings for review in run.reviews)
    kept_apart: tuple[Block, ...] = ()
    if run.for_customer and _shows_text(run, show_drafts):
        sources = titled("Sources", source_lines(run.cited_sources))
        kept_apart = sections(
            () if is_agent_told else _left_open(run, live), sources, texts(run.notes, live)
        )
    if not reviewed and not kept_apart:
        return None
    for size in _SIZES:
        view = ChatView((*review_blocks(run, live, size, show_drafts=show_drafts), *kept_apart))
        if fits(view):
            break
    return view


def open_points_view(run: Run) -> ChatView | None:
    """What a reply leaves open, for its agent alone where the customer may read the review."""
    live = live_urls(run)
    if not (run.for_customer and (points := _left_open(run, live))):
        return None
    return ChatView(sections(quoted(run.topic, _EXCERPT, live), points))


def verdict_view(verdict: Verdict, *, about: str = "") -> ChatView:
    """The reply to "Check this". Where it appears far from the checked text, `about` is that."""
    live = urls_held(verdict.sources)
    found = f": {counted(len(verdict.findings), 'finding')}" if verdict.findings else ""
    account = [
        title(verdict.headline + found),
        *feedback_blocks(verdict.feedback, verdict.findings, live, _SIZES[0]),
    ]
    for finding in verdict.findings:
        account += finding_lines(finding, live)
        if finding.fix and not verdict.corrected:
            account.append(ChatLine(literal(f"Suggested: {finding.fix}", live), lead="   "))
    unchecked = [
        ChatLine(literal(shortened(one_line(text), _EXCERPT), live), lead="• ")
        for text in not_checked(verdict.claims)[: _SIZES[0].items]
    ]
    content = sections(
        quoted(about, _EXCERPT, live),
        account,
        titled(CORRECTED_TEXT, [CodeBlock(verdict.corrected)] if verdict.corrected else []),
        receipt_lines(verdict.claims, verdict.sources, live, _SIZES[1]),
        titled(STATUS_WORDS["exempt"], unchecked),
        source_lines(verdict.sources),
    )
    return ChatView(content, verdict.label)


def notice_view(markdown: str) -> ChatView:
    """Help or a refusal. It may repeat what someone typed, so no URL in it is live."""
    return ChatView(parse(markdown, frozenset()))


def is_replaced(run: Run) -> bool:
    """Whether staff took the answer's words back, so that no message of ours may keep them."""
    return run.amendment is not None and run.amendment.kind != "approved"


def _shows_text(run: Run, show_drafts: bool) -> bool:
    if run.outcome in (None, "unreviewed"):
        return show_drafts and bool(run.answer)
    return run.clarifying or run.outcome in ("passed", "corrected", "unresolved")


def _open_findings(run: Run, live: Set[str]) -> list[Block]:
    lines = (line for finding in run.open_findings for line in finding_lines(finding, live))
    return titled("Open findings", lines)


def _left_open(run: Run, live: Set[str]) -> list[Block]:
    return titled(LEFT_OPEN, (ChatLine(literal(part, live), lead="• ") for part in left_open(run)))


def _nearest(sources: Sequence[Source], live: Set[str]) -> list[Block]:
    lines: list[Block] = []
    for source in sources[:_NEAREST]:
        lines += [ChatLine(source_name(source), lead="• "), *quoted(source.text, _EXCERPT, live)]
    return titled("Nearest passages", lines)
