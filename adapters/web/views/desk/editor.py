"""The form in which an approved answer is written or edited, and its readers are chosen."""

from collections.abc import Mapping, Sequence

import htpy as h

from adapters.web.views.desk import parts
from adapters.web.views.desk.frame import View, heading
from adapters.web.views.desk.gaps import about_gap, wordings_to_close
from adapters.web.views.forms import error_line, text_area
from adapters.web.views.outdated import page_changes
from core.desk.approved import Approved, ApprovedVersion, Consequence, Scope, channel_of, keys_of
from core.desk.approving import as_opened
from core.desk.overview import Gap
from core.desk.staff import proposed_answer
from core.run import Run
from core.text.editing import without_citations

_WRITE = "Write the answer"


def blank_view(scopes: Sequence[Scope]) -> View:
    return _view("Write an answer", _form("", "", scopes, back="/desk/approved"))


def gap_view(
    gap: Gap, others: Sequence[Gap], scopes: Sequence[Scope], names: Mapping[str, str]
) -> View:
    form = _form(gap.question, "", scopes, back="/desk/gaps", below=wordings_to_close(gap))
    return _view(_WRITE, form, about_gap(gap, others, names))


def run_view(run: Run, scopes: Sequence[Scope], consequences: Sequence[Consequence]) -> View:
    about = (
        [h.p(".notice.warn", dir="auto")[each.text] for each in consequences],
        h.h2["From a run"],
        h.p["If it was asked in chat, its message there is edited to this answer."],
    )
    back, seen = f"/desk/runs/{run.id}", keys_of(consequences)
    return _view(
        _WRITE,
        _form(run.topic, proposed_answer(run), scopes, back=back, run_id=run.id, seen=seen),
        about,
    )


def edit_view(
    approved: Approved,
    history: Sequence[ApprovedVersion],
    scopes: Sequence[Scope],
    restoring: ApprovedVersion | None,
) -> View:
    state = {
        "suspended": h.p(".notice.warn")[h.strong["Suspended. "], approved.reason],
        "retired": h.p(".notice")[h.strong["Retired. "], "Redraft doesn't use it."],
    }.get(approved.state)
    documents = [h.p(".meta")[path] for path in approved.documents]
    earlier = [*history[1:], None]
    outdated = approved.outdated
    proposed = outdated and outdated.correction and without_citations(outdated.correction.answer)
    about = (
        state,
        page_changes(outdated.changes) if outdated else None,
        h.p(".notice")["The form shows a proposed text, from the documents as they are now."]
        if proposed and not restoring
        else None,
        h.p(".notice")[f"The form shows version {restoring.version}. Save it to restore it."]
        if restoring
        else None,
        h.h2["Written by"],
        h.p[h.bdi[approved.author]],
        (h.h2["Documents behind it"], documents) if documents else None,
        h.h2["History"],
        h.ol(".asked")[(_version(approved, *pair) for pair in zip(history, earlier, strict=False))],
    )
    shown = restoring or approved
    form = _form(
        shown.question,
        proposed if proposed and not restoring else shown.answer,
        scopes,
        chosen=shown.collection,
        button="Save and reinstate" if state else "Save",
        back="/desk/approved",
        replaces=approved.id,
        seen=as_opened(approved),
    )
    return _view("Edit the answer", form, about)


def _version(
    approved: Approved, version: ApprovedVersion, before: ApprovedVersion | None
) -> h.Element:
    changed = [
        name
        for name in ("question", "answer", "collection")
        if before and getattr(before, name) != getattr(version, name)
    ]
    if version.state != "active":
        deed = version.state.capitalize()
    elif before and before.state != "active":
        deed = "Reinstated"
    else:
        deed = f"Changed the {' and the '.join(changed)}" if changed else "Saved"
    has_text = bool(changed) or not before
    is_current = (version.question, version.answer, version.collection) == (
        approved.question,
        approved.answer,
        approved.collection,
    )
    restore = h.a(href=f"/desk/approved/{approved.id}?version={version.version}")["Restore"]
    return h.li[
        h.p[h.strong[deed], " · ", h.bdi[version.by or "Redraft"]],
        h.p(".shortfall", dir="auto")[parts.excerpt(version.reason or version.answer * has_text)],
        parts.facts(
            parts.moment(version.at),
            restore if has_text and (approved.outdated or not is_current) else None,
        ),
    ]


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
    below: h.Node = None,
    seen: str = "",
    **fields: str,
) -> h.Element:
    chosen = chosen or _default_collection(scopes)
    return h.form(method="post", action="/desk/approved")[
        parts.hidden(seen=seen, **fields),
        text_area("question", "Question", rows=2, text=question, main=not question),
        text_area("answer", "Answer", rows=6, text=answer, main=bool(question)),
        below,
        h.fieldset(".scopes")[
            h.legend["Who can read it"],
            h.div[(_scope(scope, chosen=scope.collection == chosen) for scope in scopes)],
        ],
        parts.name_field("Your name, shown with the answer and in its history"),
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
