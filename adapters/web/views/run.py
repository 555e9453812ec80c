"""A run: where it stands, its answer, its sources, and each stage on the way."""

from collections.abc import Iterator, Sequence
from functools import partial

import htpy as h
from markupsafe import Markup

from adapters.web.views.clipboard import copy_buttons
from adapters.web.views.conversation import earlier_turns, follow_up_form
from adapters.web.views.forms import error_line
from adapters.web.views.html import folded, optional, render, titled_list
from adapters.web.views.layout import document, model_notice, tone_of
from adapters.web.views.markdown import render_markdown
from adapters.web.views.outdated import outdated_notice
from adapters.web.views.prefill import Prefill, scope_line
from adapters.web.views.receipts import receipts, with_receipts
from adapters.web.views.review import finding_list
from adapters.web.views.sources import source_list
from adapters.web.views.trace import trace
from core.model import ModelInfo
from core.run import Run
from core.status import LEFT_OPEN, headline, left_open, status_line
from core.text.links import live_urls
from core.text.wording import counted

_LONG_TOPIC = 160


def run_page(run: Run, model: ModelInfo, *, earlier: Sequence[Run] = ()) -> str:
    return document(
        run.topic[:60],
        earlier_turns(run, earlier),
        h.p(".meta", id="scope")[scope_line(run)],
        topic_heading(run.topic),
        model_notice(model),
        error_line(),
        h.p(".unseen", id="progress", role="status"),
        h.div(id="run", data_id=run.id, data_live=run.outcome is None)[run_parts(run)],
        model=model,
    )


def topic_heading(topic: str) -> h.Element:
    long = len(topic) > _LONG_TOPIC
    return h.h1(class_="topic long" if long else "topic", dir="auto")[topic]


def run_parts(run: Run, *, actions: h.Node = None) -> Markup:
    """Render a run, always as the same four parts, so that the script can update each in place.

    `actions` replace the asker's buttons and the follow-up box.
    """
    prose = partial(
        render_markdown,
        urls=live_urls(run),
        citations=frozenset(source.number for source in run.sources if source.number),
    )
    return render(
        _answer(run, prose, actions or _actions(run)),
        h.div[None if actions else follow_up_form(run)],
        h.section[_sources(run)],
        h.section[trace(run, prose)],
    )


def _answer(run: Run, prose: partial[Markup], actions: h.Node) -> h.Element:
    detail = status_line(run).removeprefix(headline(run)).removeprefix(" · ")
    status = (h.strong[headline(run)], " ", h.span[detail])
    still_open = (h.h3["Still open"], finding_list(run.open_findings))
    claims = with_receipts(run.claims, run.answer, run.sources)
    return h.section(class_=f"card {tone_of(run)}")[
        h.h2(".status", id="status", tabindex=-1)[status],
        _found_wrong(run),
        h.div(".prose", id="answer")[prose(run.answer, claims=claims)],
        h.div[
            receipts(claims, run.sources),
            titled_list(LEFT_OPEN, left_open(run), class_="unanswered"),
            optional(h.p, run.reason, class_="notice" if run.answer else "prose"),
            (optional(h.p, note, class_="notice") for note in run.notes),
            still_open if run.open_findings else None,
        ],
        h.div(".actions")[actions],
    ]


def _found_wrong(run: Run) -> h.Element | None:
    if not run.corrected_by:
        return outdated_notice(run.outdated) if run.outdated else None
    link = h.a(href=f"/runs/{run.corrected_by}")["Read the correction"]
    return h.p(".notice")[h.strong["This answer was found wrong."], " ", link]


def _actions(run: Run) -> Iterator[h.Element]:
    if run.outcome is None:
        yield h.button(data_action="stop")["Stop"]
        return
    if run.outcome == "declined":
        # A follow-up that was reworded on the first page would lose its conversation.
        if not run.clarifying and not run.follows:
            yield h.a(".button", href=f"/?again={run.id}")["Reword the question"]
    elif run.answer and not (run.clarifying or run.corrected_by or run.outdated):
        yield from copy_buttons(run)
    if run.can_retry:
        yield h.button(".primary", data_action="retry")["Try again"]
    yield h.a(".button", href=Prefill.like(run).url("/"))["New question"]


def _sources(run: Run) -> Iterator[h.Element]:
    if run.outcome in ("declined", "failed") or not run.cited:
        if run.sources:
            unanswered = run.outcome == "declined" or (run.outcome and not run.answer)
            yield h.h2["Nearest passages" if unanswered else "Passages read"]
            yield source_list(run.sources, run.claims)
        return
    yield h.h2["Sources"]
    yield source_list(run.cited_sources, run.claims)
    if others := [source for source in run.sources if source.number not in run.cited]:
        summary = f"{counted(len(others), 'more passage')} read but not cited"
        yield folded(summary, source_list(others))
