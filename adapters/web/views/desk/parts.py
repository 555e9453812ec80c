"""The pieces that the desk's lists are made of."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

import htpy as h

from adapters.web.desk.queries import QUEUE_LIMIT, Paged
from core.text.wording import counted, shortened

_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60))
_RECENT_SECONDS = 14 * 86_400


def rows(items: Iterable[h.Element]) -> h.Element:
    return h.ul(".rows")[items]


def queue(paged: Paged[Any], items: Iterable[h.Element], path: str) -> h.Node:
    """A page of a list that is cut off at `QUEUE_LIMIT`. None if it is empty."""
    cut_short = h.p(".meta")[f"Only the first {QUEUE_LIMIT} are listed."]
    listed = rows(items), pager(paged, path), cut_short if paged.total == QUEUE_LIMIT else None
    return listed if paged.total else None


def name_field(label: str) -> h.Element:
    """The browser remembers it, and sends it with every form that has an `author`."""
    return h.label(".field")[
        label, h.input(name="author", autocomplete="name", placeholder="Optional")
    ]


def row(lead: h.Node, body: h.Node, *actions: h.Node) -> h.Element:
    buttons = h.div(".actions")[actions] if any(actions) else None
    return h.li[h.div(".lead")[lead], h.div(".body")[body], buttons]


def title(text: str, href: str | None = None) -> h.Element:
    return h.p(".title", dir="auto")[h.a(href=href)[text] if href else text]


def facts(*items: h.Node) -> h.Element:
    return h.p(".meta.facts")[((h.span[item], " ") for item in items if item)]


def badge(text: str, tone: str) -> h.Element:
    return h.span(class_=f"badge {tone}")[text]


def excerpt(text: str, limit: int = 240) -> str:
    return shortened(text, limit)


def moment(at: float, now: float | None = None) -> h.Element:
    """Given `now`, a recent moment is told by its age."""
    when = datetime.fromtimestamp(at, UTC)
    day = f"{when.day} {when:%b %Y}"
    exact = f"{day}, {when:%H:%M} UTC"
    if now is None:
        text = exact
    elif now - at >= _RECENT_SECONDS:
        text = day
    else:
        ages = (counted(int((now - at) // size), unit) for unit, size in _UNITS if now - at >= size)
        text = next((f"{age} ago" for age in ages), "just now")
    return h.time(datetime=when.isoformat(timespec="seconds"), title=exact)[text]


def link_button(text: str, href: str, *, primary: bool = False, about: str = "") -> h.Element:
    style = "button primary" if primary else "button"
    return h.a(href=href, class_=style, aria_label=_label(text, about))[text]


def action(
    text: str, path: str, /, *, about: str, confirm: str | None = None, **fields: str
) -> h.Element:
    """A button that changes something."""
    button = h.button(".quiet", aria_label=_label(text, about))[text]
    return h.form(method="post", action=path, data_confirm=confirm)[hidden(**fields), button]


def hidden(**fields: str) -> list[h.VoidElement]:
    return [h.input(type="hidden", name=name, value=value) for name, value in fields.items()]


def _label(text: str, about: str) -> str | None:
    """A screen reader's list of buttons would otherwise hold the same word for every row."""
    return f"{text}: {shortened(about, 80)}" if about else None


def empty(headline: str, advice: h.Node, *actions: h.Node) -> h.Element:
    return h.div(".empty")[h.h2[headline], h.p[advice], actions]


def nothing_found(noun: str, path: str) -> h.Element:
    advice = "Try fewer words, or another filter."
    return empty(f"No {noun} match", advice, link_button("Show all", path))


def filters(path: str, label: str, words: str, *choices: h.Node) -> h.Element:
    search = h.input(type="search", name="q", value=words, placeholder=label, aria_label=label)
    button = h.button["Search"]
    return h.form(".filters", action=path, role="search")[search, choices, button]


def select(name: str, everything: str, options: Mapping[Any, str], chosen: str | None) -> h.Element:
    listed = (h.option(value=key, selected=key == chosen)[text] for key, text in options.items())
    first = h.option(value="")[everything]
    return h.select(name=name, aria_label=name.capitalize())[first, listed]


def pager(paged: Paged[Any], path: str) -> h.Element | None:
    if paged.last == 1:
        return None
    back, on = (paged.query.url(path, page=paged.number + step) for step in (-1, 1))
    return page_links(
        link_button("Previous", back) if paged.number > 1 else None,
        f"{paged.start + 1:,}–{paged.start + len(paged.items):,} of {paged.total:,}",
        link_button("Next", on) if paged.number < paged.last else None,
    )


def page_links(back: h.Node, where: str, on: h.Node) -> h.Element:
    return h.nav(".pager", aria_label="Pages")[(h.div[each] for each in (back, where, on))]


def state_select(states: Iterable[str], held: Iterable[str], chosen: str | None) -> h.Element:
    counts = Counter(held)
    options = {state: f"{state.capitalize()} ({counts[state]:,})" for state in states}
    return select("state", "Any state", options, chosen)
