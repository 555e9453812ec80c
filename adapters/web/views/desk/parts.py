"""The pieces that the desk's lists are made of."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

from adapters.web.desk.queries import Paged
from adapters.web.views.html import Content, Html, tag
from core.text.wording import counted, shortened

_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60))
_RECENT_SECONDS = 14 * 86_400


def rows(items: Iterable[Html]) -> Html:
    return tag("ul", items, class_="rows")


def row(lead: Content, body: Content, *actions: Content) -> Html:
    buttons = tag("div", actions, class_="actions") if any(actions) else None
    return tag("li", tag("div", lead, class_="lead"), tag("div", body, class_="body"), buttons)


def title(text: str, href: str | None = None) -> Html:
    return tag("p", tag("a", text, href=href) if href else text, class_="title", dir="auto")


def facts(*items: Content) -> Html:
    return tag("p", ((tag("span", item), " ") for item in items if item), class_="meta facts")


def badge(text: str, tone: str) -> Html:
    return tag("span", text, class_=f"badge {tone}")


def excerpt(text: str, limit: int = 240) -> str:
    return shortened(text, limit)


def moment(at: float, now: float | None = None) -> Html:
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
    return tag("time", text, datetime=when.isoformat(timespec="seconds"), title=exact)


def link_button(text: str, href: str, *, primary: bool = False, about: str = "") -> Html:
    style = "button primary" if primary else "button"
    return tag("a", text, href=href, class_=style, aria_label=_label(text, about))


def action(
    text: str, path: str, /, *, about: str, confirm: str | None = None, **fields: str
) -> Html:
    """A button that changes something."""
    button = tag("button", text, class_="quiet", aria_label=_label(text, about))
    return tag("form", hidden(**fields), button, method="post", action=path, data_confirm=confirm)


def hidden(**fields: str) -> list[Html]:
    return [tag("input", type="hidden", name=name, value=value) for name, value in fields.items()]


def _label(text: str, about: str) -> str | None:
    """A screen reader's list of buttons would otherwise hold the same word for every row."""
    return f"{text}: {shortened(about, 80)}" if about else None


def empty(headline: str, advice: Content, *actions: Content) -> Html:
    return tag("div", tag("h2", headline), tag("p", advice), actions, class_="empty")


def nothing_found(noun: str, path: str) -> Html:
    advice = "Try fewer words, or another filter."
    return empty(f"No {noun} match", advice, link_button("Show all", path))


def filters(path: str, label: str, words: str, *choices: Content) -> Html:
    search = tag("input", type="search", name="q", value=words, placeholder=label, aria_label=label)
    button = tag("button", "Search")
    return tag("form", search, choices, button, action=path, role="search", class_="filters")


def select(name: str, everything: str, options: Mapping[Any, str], chosen: str | None) -> Html:
    listed = (
        tag("option", text, value=key, selected=key == chosen) for key, text in options.items()
    )
    first = tag("option", everything, value="")
    return tag("select", first, listed, name=name, aria_label=name.capitalize())


def pager(paged: Paged[Any], path: str) -> Html | None:
    if paged.last == 1:
        return None
    back, on = (paged.query.url(path, page=paged.number + step) for step in (-1, 1))
    return page_links(
        link_button("Previous", back) if paged.number > 1 else None,
        f"{paged.start + 1:,}–{paged.start + len(paged.items):,} of {paged.total:,}",
        link_button("Next", on) if paged.number < paged.last else None,
    )


def page_links(back: Content, where: str, on: Content) -> Html:
    return tag(
        "nav", (tag("div", each) for each in (back, where, on)), class_="pager", aria_label="Pages"
    )


def state_select(states: Iterable[str], held: Iterable[str], chosen: str | None) -> Html:
    counts = Counter(held)
    options = {state: f"{state.capitalize()} ({counts[state]:,})" for state in states}
    return select("state", "Any state", options, chosen)
