"""The pages that take something in: a question, a text to check, the token."""

from collections.abc import Mapping, Sequence

import htpy as h

from adapters.web.views.html import folded
from adapters.web.views.layout import document, model_notice
from adapters.web.views.prefill import Prefill, collection_label
from core.model import ModelInfo
from core.modes.mode import DEFAULT_MODE, Mode


def ask_page(
    modes: Mapping[str, Mode],
    collections: Sequence[str],
    model: ModelInfo,
    given: Prefill,
    *,
    sample: h.Node,
) -> str:
    ordered = sorted(modes.values(), key=lambda mode: mode.name != DEFAULT_MODE)
    chosen = modes.get(given.mode, ordered[0])
    is_given = given.documents_only is not None
    only = check_box("documents_only", "Documents only", checked=bool(given.documents_only))
    form = _form(
        "ask",
        text_area("topic", "Your question", rows=3, main=True, text=given.text),
        h.fieldset(".modes")[
            h.legend["Mode"], h.div[(_mode(mode, chosen=mode is chosen) for mode in ordered)]
        ],
        h.div(".scope", data_given=is_given)[_collection(collections, given.collection), only],
        button="Ask",
    )
    lede = "Redraft drafts an answer, reviews it against the evidence, and shows what it changed."
    return document(
        "Ask",
        h.h1["Ask a question"],
        None if sample else h.p(".lede")[lede],
        model_notice(model),
        h.div(".start")[sample, form],
        model=model,
        section="/",
    )


def check_page(collections: Sequence[str], model: ModelInfo, given: Prefill) -> str:
    form = _form(
        "check",
        text_area("answer", "Your text", rows=6, main=True, text=given.text),
        h.div(".scope")[_collection(collections, given.collection)],
        folded(
            "Question and sources",
            text_area("question", "The question that it answers", rows=2),
            text_area("source", "A source to check against, instead of the documents", rows=4),
            check_box("use_model", "Ask the reviewer model too", checked=True),
        ),
        button="Check",
    )
    return document(
        "Check this",
        h.h1["Check this"],
        h.p(".lede")["The same review for what you wrote, before a customer sees it."],
        model_notice(model),
        form,
        h.div(id="verdict"),
        model=model,
        section="/check",
    )


def sign_in_page(*, then: str, error: str = "") -> str:
    token = h.input(
        type="password",
        name="token",
        required=True,
        autofocus=True,
        autocomplete="current-password",
        aria_describedby="error",
    )
    form = h.form(method="post", action="/sign-in")[
        h.label(".field")["Token", token],
        h.input(type="hidden", name="then", value=then),
        error_line(error),
        h.div(".actions")[h.button(".primary")["Sign in"]],
    ]
    lede = h.p(".lede")["Enter this server's ", h.code["WEB_TOKEN"], "."]
    return document("Sign in", h.h1["Sign in"], lede, form, model=None)


def error_line(message: str = "") -> h.Element:
    return h.p(".notice.error", id="error", role="alert")[message]


def needs_script() -> h.Element:
    return h.noscript[h.p(".notice")["The forms here need JavaScript."]]


def shortcut_hint() -> h.Element:
    return h.span(".shortcut")[h.kbd["Ctrl"], " + ", h.kbd["Enter"]]


def _form(name: str, *fields: h.Node, button: str) -> h.Element:
    return h.form(id=name, method="post")[
        fields,
        needs_script(),
        error_line(),
        h.div(".actions")[
            h.button(".primary")[button], shortcut_hint(), h.span(id="progress", role="status")
        ],
    ]


def text_area(name: str, label: str, *, rows: int, main: bool = False, text: str = "") -> h.Element:
    # No `maxlength`: a browser would cut a pasted text short without a word.
    area = h.textarea(name=name, rows=rows, dir="auto", required=main, autofocus=main)[text]
    return h.label(".field")[label, area]


def _mode(mode: Mode, *, chosen: bool) -> h.Node:
    """Only the chosen mode's description is shown, so that the form stays short."""
    radio = h.input(type="radio", name="mode", value=mode.name, checked=chosen)
    label = h.label(title=mode.description)[radio, mode.name.capitalize()]
    return label, h.small[mode.description]


def _collection(names: Sequence[str], chosen: str) -> h.Element:
    # A collection that is gone stays chosen, or the question would silently search all the others.
    options = (
        h.option(value=name, selected=name == chosen)[collection_label(name)]
        for name in dict.fromkeys(("", *names, chosen))
    )
    return h.label(".field")["Collection", h.select(name="collection")[options]]


def check_box(name: str, label: str, *, checked: bool = False) -> h.Element:
    box = h.input(type="checkbox", name=name, checked=checked)
    return h.label(".box")[box, label]
