"""What surrounds every view of the desk."""

from dataclasses import dataclass

from adapters.web.views.forms import error_line, needs_script
from adapters.web.views.html import Content, Html, tag
from adapters.web.views.layout import document
from core.model import ModelInfo

_TABS = {
    "/desk": "Overview",
    "/desk/runs": "Runs",
    "/desk/gaps": "Gaps",
    "/desk/calls": "Calls",
    "/desk/approved": "Approved",
    "/desk/documents": "Documents",
}


@dataclass(frozen=True)
class View:
    title: str
    content: Content
    places_error: bool = False
    """It has a form, and puts the error line beside that."""


def desk_page(view: View, path: str, model: ModelInfo) -> Html:
    current = "/".join(path.split("/")[:3])
    tabs = (
        tag("a", name, href=href, aria_current="page" if href == current else None)
        for href, name in _TABS.items()
    )
    return document(
        f"{view.title[:60]} · Desk",
        tag("nav", tabs, class_="tabs", aria_label="Desk"),
        needs_script(),
        tag("p", id="said", class_="notice good", role="status", tabindex=-1),
        None if view.places_error else (error_line(), tag("span", id="progress")),
        view.content,
        model=model,
        section="/desk",
    )


def fault_view(message: str) -> View:
    return View("Can't be shown", heading("This page can't be shown", message))


def heading(title: str, lede: str, *actions: Content) -> Html:
    words = tag("div", tag("h1", title), tag("p", lede, class_="lede"))
    return tag("div", words, tag("div", actions, class_="actions"), class_="heading")
