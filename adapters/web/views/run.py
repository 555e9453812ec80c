"""A run: where it stands, its answer, its sources, and each stage on the way."""

from collections.abc import Iterator, Sequence
from functools import partial

from adapters.web.views.clipboard import copy_buttons
from adapters.web.views.conversation import earlier_turns, follow_up_form
from adapters.web.views.forms import error_line
from adapters.web.views.html import Content, Html, join, optional, tag
from adapters.web.views.layout import document, trial_notice
from adapters.web.views.markdown import render_markdown
from adapters.web.views.receipts import receipts, with_receipts
from adapters.web.views.review import finding_list
from adapters.web.views.sources import source_list
from adapters.web.views.tones import tone_of
from adapters.web.views.trace import trace
from core.model import ModelInfo
from core.run import Run
from core.status import LEFT_OPEN, headline, left_open, status_line
from core.text.links import live_urls
from core.text.wording import counted

_LONG_TOPIC = 160

_Prose = partial[Html]


def run_page(run: Run, model: ModelInfo, *, earlier: Sequence[Run] = ()) -> Html:
    return document(
        run.topic[:60],
        earlier_turns(run, earlier),
        tag("p", f"Mode: {run.mode}", class_="meta"),
        topic_heading(run.topic),
        trial_notice(model),
        error_line(),
        tag("p", id="progress", class_="unseen", role="status"),
        tag("div", run_parts(run), id="run", data_id=run.id, data_live=run.outcome is None),
        model=model,
    )


def topic_heading(topic: str) -> Html:
    long = len(topic) > _LONG_TOPIC
    return tag("h1", topic, class_="topic long" if long else "topic", dir="auto")


def run_parts(run: Run, *, actions: Content = None) -> Html:
    """Always the same four parts, so that the script can update each where it stands.

    `actions` take the place of the asker's, and of the follow-up box.
    """
    prose = partial(
        render_markdown,
        urls=live_urls(run),
        citations=frozenset(source.number for source in run.sources if source.number),
    )
    return join(
        _answer(run, prose, actions or _actions(run)),
        tag("div", None if actions else follow_up_form(run)),
        tag("section", _sources(run)),
        tag("section", trace(run, prose)),
    )


def _answer(run: Run, prose: _Prose, actions: Content) -> Html:
    detail = status_line(run).removeprefix(headline(run)).removeprefix(" · ")
    status = (tag("strong", headline(run)), " ", tag("span", detail))
    still_open = (tag("h3", "Still open"), finding_list(run.open_findings))
    claims = with_receipts(run.claims, run.answer, run.sources)
    return tag(
        "section",
        tag("h2", status, class_="status", id="status", tabindex=-1),
        _found_wrong(run),
        tag("div", prose(run.answer, claims=claims), class_="prose", id="answer"),
        tag(
            "div",
            receipts(claims, run.sources),
            _unanswered(run),
            optional("p", run.reason, class_="notice" if run.answer else "prose"),
            (optional("p", note, class_="notice") for note in run.notes),
            still_open if run.open_findings else None,
        ),
        tag("div", actions, class_="actions"),
        class_=f"card {tone_of(run)}",
    )


def _found_wrong(run: Run) -> Html | None:
    if not run.corrected_by:
        return None
    link = tag("a", "Read the correction", href=f"/runs/{run.corrected_by}")
    return tag("p", tag("strong", "This answer was found wrong."), " ", link, class_="notice")


def _unanswered(run: Run) -> Content:
    items = [tag("li", part, dir="auto") for part in left_open(run)]
    return (tag("h3", LEFT_OPEN), tag("ul", items, class_="unanswered")) if items else None


def _actions(run: Run) -> Iterator[Html]:
    if run.outcome is None:
        yield tag("button", "Stop", data_action="stop")
        return
    if run.outcome == "declined":
        # A follow-up that was reworded on the first page would lose its conversation.
        if not run.clarifying and not run.follows:
            yield tag("a", "Reword the question", href=f"/?again={run.id}", class_="button")
    elif run.answer and not run.clarifying and not run.corrected_by:
        yield from copy_buttons(run)
    if run.can_retry:
        yield tag("button", "Try again", data_action="retry", class_="primary")
    yield tag("a", "New question", href="/", class_="button")


def _sources(run: Run) -> Iterator[Html]:
    if run.outcome in ("declined", "failed") or not run.cited:
        if run.sources:
            unanswered = run.outcome == "declined" or (run.outcome and not run.answer)
            yield tag("h2", "Nearest passages" if unanswered else "Passages read")
            yield source_list(run.sources, run.claims)
        return
    yield tag("h2", "Sources")
    yield source_list(run.cited_sources, run.claims)
    if others := [source for source in run.sources if source.number not in run.cited]:
        summary = tag("summary", f"{counted(len(others), 'more passage')} read but not cited")
        yield tag("details", summary, source_list(others), class_="more")
