"""What the views share: the page around them, and the colour of a run."""

import htpy as h

from core.model import ModelInfo
from core.run import Outcome, Run

_SECTIONS = {"/": "Ask", "/check": "Check this", "/desk": "Desk"}
# Classes of the style sheet.
TONES: dict[Outcome | None, str] = {
    None: "busy",
    "passed": "good",
    "corrected": "good",
    "unresolved": "warn",
    "unreviewed": "warn",
    "failed": "bad",
}


def document(title: str, *main: h.Node, model: ModelInfo | None, section: str = "") -> str:
    """Without `model` the page is bare: no navigation, no script, nothing about the set-up."""
    at_desk = section == "/desk"
    script = "/static/desk.js" if at_desk else "/static/page.js"
    head = h.head[
        h.meta(charset="utf-8"),
        h.meta(name="viewport", content="width=device-width, initial-scale=1"),
        h.title[f"{title} · Redraft"],
        h.link(rel="icon", href="/static/icon.svg"),
        h.link(rel="stylesheet", href="/static/page.css"),
        h.link(rel="stylesheet", href="/static/desk.css") if at_desk else None,
        h.script(type="module", src=script) if model else None,
        h.script(type="module", src="/static/state.js") if model else None,
    ]
    body = h.body[
        h.header[
            h.a(".brand", href="/")[h.span["Re"], "draft"], _navigation(section) if model else None
        ],
        h.main[main],
        _footer(model) if model else None,
    ]
    return str(h.html(lang="en")[head, body])


def notice_page(title: str, message: str) -> str:
    ask = h.a(".button.primary", href="/")["Ask a question"]
    return document(title, h.h1[title], h.p(".lede")[message], ask, model=None)


def model_notice(model: ModelInfo) -> h.Node:
    """For a model in this process, the script says here how far it has come with starting."""
    trial = h.p(".notice.trial")[
        h.strong["This is the trial model. "],
        "It is small, it is meant for trying Redraft out, and it is often wrong. For real work, ",
        ["set ", h.code["OPENAI_API_KEY"], " or ", h.code["INFERENCE_BASE_URL"], "."],
    ]
    return trial if model.trial else None, h.p(".notice.busy", id="model") if model.small else None


def _navigation(section: str) -> h.Element:
    links = (
        h.a(href=path, aria_current="page" if path == section else None)[name]
        for path, name in _SECTIONS.items()
    )
    return h.nav(aria_label="Sections")[links]


def _footer(model: ModelInfo) -> h.Element:
    sign_out = h.form(id="sign-out", method="post", action="/sign-out", hidden=True)[
        h.input(type="submit", value="Sign out")
    ]
    return h.footer[(h.span[name, " "] for name in _model_names(model)), sign_out]


def _model_names(model: ModelInfo) -> list[str]:
    if model.router_name:
        return [f"Router: {model.router_name}"]
    if len(names := set(model.models.values())) == 1:
        return [f"Model: {names.pop()}"]
    return [f"{role.capitalize()}: {name}" for role, name in model.models.items()]


def tone_of(run: Run) -> str:
    if run.corrected_by or run.outdated:
        return "bad"
    if run.amendment:
        return "calm" if run.amendment.kind == "removed" else "good"
    return TONES.get(run.outcome, "calm")
