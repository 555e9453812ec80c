"""What surrounds every view."""

from adapters.web.views.html import Content, Html, join, tag
from core.model import ModelInfo

_SECTIONS = {"/": "Ask", "/check": "Check this", "/desk": "Desk"}


def document(title: str, *main: Content, model: ModelInfo | None, section: str = "") -> Html:
    """Without `model` the page is bare: no navigation, no script, nothing about the set-up."""
    at_desk = section == "/desk"
    script = "/static/desk.js" if at_desk else "/static/page.js"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{title} · Redraft"),
        tag("link", rel="icon", href="/static/icon.svg"),
        tag("link", rel="stylesheet", href="/static/page.css"),
        tag("link", rel="stylesheet", href="/static/desk.css") if at_desk else None,
        tag("script", type="module", src=script) if model else None,
    )
    body = tag(
        "body",
        tag(
            "header",
            tag("a", tag("span", "Re"), "draft", href="/", class_="brand"),
            _navigation(section) if model else None,
        ),
        tag("main", *main),
        _footer(model) if model else None,
    )
    return join(Html("<!doctype html>"), tag("html", head, body, lang="en"))


def notice_page(title: str, message: str) -> Html:
    ask = tag("a", "Ask a question", href="/", class_="button primary")
    return document(title, tag("h1", title), tag("p", message, class_="lede"), ask, model=None)


def trial_notice(model: ModelInfo) -> Html | None:
    if not model.trial:
        return None
    return tag(
        "p",
        tag("strong", "This is the trial model. "),
        "It is small, it is meant for trying Redraft out, and it is often wrong. For real work, ",
        ["set ", tag("code", "OPENAI_API_KEY"), " or ", tag("code", "INFERENCE_BASE_URL"), "."],
        class_="notice trial",
    )


def _navigation(section: str) -> Html:
    links = (
        tag("a", name, href=path, aria_current="page" if path == section else None)
        for path, name in _SECTIONS.items()
    )
    return tag("nav", links, aria_label="Sections")


def _footer(model: ModelInfo) -> Html:
    if model.router_name:
        return tag("footer", f"Router: {model.router_name}")
    if len(names := set(model.models.values())) == 1:
        return tag("footer", f"Model: {names.pop()}")
    roles = (tag("span", f"{role.capitalize()}: {name} ") for role, name in model.models.items())
    return tag("footer", roles)
