"""The pages that take something in: a question, a text to check, the token."""

from collections.abc import Mapping

from adapters.web.views.html import Content, Html, tag
from adapters.web.views.layout import document, trial_notice
from core.model import ModelInfo
from core.modes.mode import DEFAULT_MODE, Mode
from core.run import Run


def ask_page(modes: Mapping[str, Mode], model: ModelInfo, *, again: Run | None) -> Html:
    """`again` is a run whose question the asker wants to reword."""
    ordered = sorted(modes.values(), key=lambda mode: mode.name != DEFAULT_MODE)
    chosen = modes.get(again.mode, ordered[0]) if again else ordered[0]
    form = _form(
        "ask",
        text_area("topic", "Your question", rows=3, main=True, text=again.topic if again else ""),
        tag(
            "fieldset",
            tag("legend", "Mode"),
            tag("div", (_mode(mode, chosen=mode is chosen) for mode in ordered)),
            class_="modes",
        ),
        _more(
            "Documents", _collection(), check_box("documents_only", "Answer from documents only")
        ),
        button="Ask",
    )
    lede = "Redraft drafts an answer, reviews it against the evidence, and shows what it changed."
    return document(
        "Ask",
        tag("h1", "Ask a question"),
        tag("p", lede, class_="lede"),
        trial_notice(model),
        form,
        model=model,
        section="/",
    )


def check_page(model: ModelInfo) -> Html:
    form = _form(
        "check",
        text_area("answer", "Your text", rows=6, main=True),
        _more(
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
        tag("h1", "Check this"),
        tag("p", "The same review for what you wrote, before a customer sees it.", class_="lede"),
        trial_notice(model),
        form,
        tag("div", id="verdict"),
        model=model,
        section="/check",
    )


def sign_in_page(*, then: str, error: str = "") -> Html:
    token = tag(
        "input",
        type="password",
        name="token",
        required=True,
        autofocus=True,
        autocomplete="current-password",
        aria_describedby="error",
    )
    form = tag(
        "form",
        tag("label", "Token", token, class_="field"),
        tag("input", type="hidden", name="then", value=then),
        error_line(error),
        tag("div", tag("button", "Sign in", class_="primary"), class_="actions"),
        method="post",
        action="/sign-in",
    )
    lede = tag("p", "Enter this server's ", tag("code", "WEB_TOKEN"), ".", class_="lede")
    return document("Sign in", tag("h1", "Sign in"), lede, form, model=None)


def error_line(message: str = "") -> Html:
    return tag("p", message, id="error", class_="notice error", role="alert")


def needs_script() -> Html:
    return tag("noscript", tag("p", "The forms here need JavaScript.", class_="notice"))


def shortcut_hint() -> Html:
    return tag("span", tag("kbd", "Ctrl"), " + ", tag("kbd", "Enter"), class_="shortcut")


def _form(name: str, *fields: Content, button: str) -> Html:
    return tag(
        "form",
        fields,
        needs_script(),
        error_line(),
        tag(
            "div",
            tag("button", button, class_="primary"),
            shortcut_hint(),
            tag("span", id="progress", role="status"),
            class_="actions",
        ),
        id=name,
        method="post",
    )


def text_area(name: str, label: str, *, rows: int, main: bool = False, text: str = "") -> Html:
    # No `maxlength`: a browser would cut a pasted text short without a word.
    area = tag("textarea", text, name=name, rows=rows, dir="auto", required=main, autofocus=main)
    return tag("label", label, area, class_="field")


def _mode(mode: Mode, *, chosen: bool) -> Html:
    return tag(
        "label",
        tag("input", type="radio", name="mode", value=mode.name, checked=chosen),
        tag("strong", mode.name.capitalize()),
        tag("small", mode.description),
    )


def _collection() -> Html:
    field = tag("input", name="collection", placeholder="All collections", autocapitalize="none")
    return tag("label", "Collection", field, class_="field")


def check_box(name: str, label: str, *, checked: bool = False) -> Html:
    box = tag("input", type="checkbox", name=name, checked=checked)
    return tag("label", box, label, class_="box")


def _more(summary: str, *fields: Content) -> Html:
    return tag("details", tag("summary", summary), fields, class_="more")
