"""The form in which an approved answer is written or edited, and its readers are chosen."""

from collections.abc import Sequence

from adapters.web.views.desk import parts
from adapters.web.views.desk.frame import View, heading
from adapters.web.views.desk.queues import wordings
from adapters.web.views.forms import error_line, text_area
from adapters.web.views.html import Content, Html, tag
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
        tag("h2", "This gap"),
        tag("p", f"Asked {counted(gap.count, 'time')}{where}. Saving the answer closes it."),
        (tag("h2", "Also asked as"), wordings(gap)) if gap.wordings else None,
    )
    return _view(_WRITE, _form(gap.question, "", scopes, back="/desk/gaps", gap_id=gap.id), about)


def run_view(run: Run, scopes: Sequence[Scope]) -> View:
    answer = proposed_answer(run)
    about = (
        tag("h2", "From a run"),
        tag("p", "If it was asked in chat, its message there is edited to this answer."),
    )
    return _view(
        _WRITE, _form(run.topic, answer, scopes, back=f"/desk/runs/{run.id}", run_id=run.id), about
    )


def edit_view(approved: Approved, scopes: Sequence[Scope]) -> View:
    state = {
        "suspended": tag("p", tag("strong", "Suspended. "), approved.reason, class_="notice warn"),
        "retired": tag("p", tag("strong", "Retired. "), "Redraft doesn't use it.", class_="notice"),
    }.get(approved.state)
    documents = [tag("p", path, class_="meta") for path in approved.documents]
    about = (
        state,
        tag("h2", "Last approved"),
        tag("p", "By ", tag("bdi", approved.author), ", ", parts.moment(approved.approved_at)),
        (tag("h2", "Documents behind it"), documents) if documents else None,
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


def _view(title: str, form: Html, about: Content = None) -> View:
    lede = "Anyone who asks the same, in any words, may be given this. Take customers' details out."
    aside = tag("aside", about, aria_label="Background") if about else None
    content = heading(title, lede), tag("div", form, aside, class_="split")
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
) -> Html:
    chosen = chosen or _obvious(scopes)
    name = tag("input", name="author", autocomplete="name", placeholder="Optional")
    return tag(
        "form",
        parts.hidden(**fields),
        text_area("question", "Question", rows=2, text=question, main=not question),
        text_area("answer", "Answer", rows=6, text=answer, main=bool(question)),
        tag(
            "fieldset",
            tag("legend", "Who can read it"),
            tag("div", (_scope(scope, chosen=scope.collection == chosen) for scope in scopes)),
            class_="modes scopes",
        ),
        tag("label", "Your name, shown where the answer is cited", name, class_="field"),
        error_line(),
        tag(
            "div",
            tag("button", button, class_="primary"),
            tag("a", "Cancel", href=back, class_="button quiet"),
            tag("span", id="progress"),
            class_="actions",
        ),
        method="post",
        action="/desk/approved",
    )


def _obvious(scopes: Sequence[Scope]) -> str | None:
    """What came from one channel stays there unless someone publishes it. Of several, they pick."""
    channels = [scope for scope in scopes if channel_of(scope.collection)]
    return None if len(channels) > 1 else (channels or scopes)[0].collection


def _scope(scope: Scope, *, chosen: bool) -> Html:
    radio = tag(
        "input",
        type="radio",
        name="collection",
        value=scope.collection,
        checked=chosen,
        required=True,
    )
    return tag("label", radio, tag("strong", scope.label), tag("small", scope.readers))
