"""What surrounds every view of the desk."""

from dataclasses import dataclass

import htpy as h

from adapters.web.views.forms import error_line, needs_script
from adapters.web.views.layout import document
from core.model import ModelInfo

_TABS = {
    "/desk": "Overview",
    "/desk/runs": "Runs",
    "/desk/gaps": "Gaps",
    "/desk/calls": "Calls",
    "/desk/approved": "Approved",
    "/desk/changes": "Changes",
    "/desk/documents": "Documents",
}


@dataclass(frozen=True)
class View:
    title: str
    content: h.Node
    places_error: bool = False
    """It has a form, and puts the error line beside that."""


def desk_page(view: View, path: str, model: ModelInfo) -> str:
    current = "/".join(path.split("/")[:3])
    tabs = (
        h.a(href=href, aria_current="page" if href == current else None)[name]
        for href, name in _TABS.items()
    )
    return document(
        f"{view.title[:60]} · Desk",
        h.nav(".tabs", aria_label="Desk")[tabs],
        needs_script(),
        h.p(".notice.good", id="said", role="status", tabindex=-1),
        h.form(id="undo", method="post", hidden=True)[h.button["Undo"]],
        None if view.places_error else (error_line(), h.span(id="progress")),
        view.content,
        model=model,
        section="/desk",
    )


def fault_view(message: str) -> View:
    return View("Can't be shown", heading("This page can't be shown", message))


def heading(title: str, lede: str, *actions: h.Node) -> h.Element:
    words = h.div[h.h1[title], h.p(".lede")[lede]]
    return h.div(".heading")[words, h.div(".actions")[actions]]
