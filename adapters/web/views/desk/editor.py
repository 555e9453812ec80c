"""The form in which an approved answer is written or edited, and its readers are chosen."""

from collections.abc import Sequence

import htpy as h

from adapters.web.views.desk import parts
from adapters.web.views.desk.frame import View, heading
from adapters.web.views.desk.queues import wordings
from adapters.web.views.forms import error_line, text_area
from core.desk.approved import Approved, Scope, channel_of
from core.desk.overview import Gap
from core.desk.staff import proposed_answer
from core.run import Run
from core.text.wording import counted

_WRITE = "Write the answer"


def blank_view(scopes: Sequence[Scope]) -> View:
    return _view("Write an answer", _form("", "", scopes, back="/desk/approved"))


def gap_view(gap: Gap, scopes: Sequence[Scope]) -> View:
    where = f" in {', '.join(gap.channels)}" if gap.channels else ""
    about = (
        h.h2["This gap"],
        h.p[f"Asked {counted(gap.count, 'time')}{where}. Saving the answer closes it."],
        (h.h2["Also asked as"], wordings(gap)) if gap.wordings else None,
    )
    return _view(_WRITE, _form(gap.question, "", scopes, back="/desk/gaps", gap_id=gap.id), about)


def run_view(run: Run, scopes: Sequence[Scope]) -> View:
    answer = proposed_answer(run)
    about = (
        h.h2["From a run"],
        h.p["If it was asked in chat, its message there is edited to this answer."],
    )
    return _view(
        _WRITE, _form(run.topic, answer, scopes, back=f"/desk/runs/{run.id}", run_id=run.id), about
    )


def edit_view(approved: Approved, scopes: Sequence[Scope]) -> View:
    state = {
        "suspended": h.p(".notice.warn")[h.strong["Suspended. "], approved.reason],
        "retired": h.p(".notice")[h.strong["Retired. "], "Redraft doesn't use it."],
    }.get(approved.state)
    documents = [h.p(".meta")[path] for path in approved.documents]
    about = (
        state,
        h.h2["Last approved"],
        h.p["By ", h.bdi[approved.author], ", ", parts.moment(approved.approved_at)],
        (h.h2["Documents behind it"], documents) if documents else None,
    )
    form = _form(
        approved.question,
        approved.answer,
        scopes,
        chosen=approved.collection,
        button="Save and reinstate" if state else "Save",
        back="/desk/approved",
        replaces=approved.id,
    )
    return _view("Edit the answer", form, about)


def _view(title: str, form: h.Element, about: h.Node = None) -> View:
    lede = "Anyone who asks the same, in any words, may be given this. Take customers' details out."
    aside = h.aside(aria_label="Background")[about] if about else None
    content = heading(title, lede), h.div(".split")[form, aside]
    return View(title, content, places_error=True)


def _form(
    question: str,
    answer: str,
    scopes: Sequence[Scope],
    *,
    back: str,
    chosen: str | None = None,
    button: str = "Save",
    **fields: str,
) -> h.Element:
    chosen = chosen or _default_collection(scopes)
    name = h.input(name="author", autocomplete="name", placeholder="Optional")
    return h.form(method="post", action="/desk/approved")[
        parts.hidden(**fields),
        text_area("question", "Question", rows=2, text=question, main=not question),
        text_area("answer", "Answer", rows=6, text=answer, main=bool(question)),
        h.fieldset(".modes.scopes")[
            h.legend["Who can read it"],
            h.div[(_scope(scope, chosen=scope.collection == chosen) for scope in scopes)],
        ],
        h.label(".field")["Your name, shown where the answer is cited", name],
        error_line(),
        h.div(".actions")[
            h.button(".primary")[button],
            h.a(".button.quiet", href=back)["Cancel"],
            h.span(id="progress"),
        ],
    ]


def _default_collection(scopes: Sequence[Scope]) -> str | None:
    """The collection to preselect: a channel's own comes first, and with several there is none."""
    channels = [scope for scope in scopes if channel_of(scope.collection)]
    return None if len(channels) > 1 else (channels or scopes)[0].collection


def _scope(scope: Scope, *, chosen: bool) -> h.Element:
    radio = h.input(
        type="radio", name="collection", value=scope.collection, checked=chosen, required=True
    )
    return h.label[radio, h.strong[scope.label], h.small[scope.readers]]
