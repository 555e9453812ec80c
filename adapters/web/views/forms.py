"""The pages that take something in: a question, a text to check, the token."""

from collections.abc import Mapping

import htpy as h

from adapters.web.views.html import folded
from adapters.web.views.layout import document, trial_notice
from core.model import ModelInfo
from core.modes.mode import DEFAULT_MODE, Mode
from core.run import Run


def ask_page(modes: Mapping[str, Mode], model: ModelInfo, *, again: Run | None) -> str:
    """`again` is a run whose question the asker wants to reword."""
    ordered = sorted(modes.values(), key=lambda mode: mode.name != DEFAULT_MODE)
    chosen = modes.get(again.mode, ordered[0]) if again else ordered[0]
    form = _form(
        "ask",
        text_area("topic", "Your question", rows=3, main=True, text=again.topic if again else ""),
        h.fieldset(".modes")[
            h.legend["Mode"], h.div[(_mode(mode, chosen=mode is chosen) for mode in ordered)]
        ],
        folded(
            "Documents", _collection(), check_box("documents_only", "Answer from documents only")
        ),
        button="Ask",
    )
    lede = "Redraft drafts an answer, reviews it against the evidence, and shows what it changed."
    return document(
        "Ask",
        h.h1["Ask a question"],
        h.p(".lede")[lede],
        trial_notice(model),
        form,
        model=model,
        section="/",
    )


def check_page(model: ModelInfo) -> str:
    form = _form(
        "check",
        text_area("answer", "Your text", rows=6, main=True),
        folded(
            "Question and sources",
            text_area("question", "The question that it answers", rows=2),
            text_area("source", "A source to check against, instead of the documents", rows=4),
            _collection(),
            check_box("use_model", "Ask the reviewer model too", checked=True),
        ),
        button="Check",
    )
    return document(
        "Check this",
        h.h1["Check this"],
        h.p(".lede")["The same review for what you wrote, before a customer sees it."],
        trial_notice(model),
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


def _mode(mode: Mode, *, chosen: bool) -> h.Element:
    return h.label[
        h.input(type="radio", name="mode", value=mode.name, checked=chosen),
        h.strong[mode.name.capitalize()],
        h.small[mode.description],
    ]


def _collection() -> h.Element:
    field = h.input(name="collection", placeholder="All collections", autocapitalize="none")
    return h.label(".field")["Collection", field]


def check_box(name: str, label: str, *, checked: bool = False) -> h.Element:
    box = h.input(type="checkbox", name=name, checked=checked)
    return h.label(".box")[box, label]
