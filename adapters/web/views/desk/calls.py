"""Calls for a person: the list, and the form that answers one."""

from collections.abc import Mapping

import htpy as h

from adapters.web.desk.queries import Paged
from adapters.web.views.desk import parts
from adapters.web.views.desk.frame import View, heading
from adapters.web.views.desk.runs import place, question_link
from adapters.web.views.forms import error_line, text_area
from core.desk.calls import CallState, name_of
from core.desk.overview import ListedCall, Trace

_PATH = "/desk/calls"


def calls_view(
    calls: Paged[ListedCall], names: Mapping[str, str], *, handled: bool, now: float
) -> View:
    lede = "People who asked for a person and still wait, the longest first."
    advice = (
        "“Ask a person” is offered in each channel that has ",
        (h.code["staff"], " in ", h.code["redraft.toml"]),
        ". A call stays here until it is answered, or marked as handled.",
    )
    nothing = parts.empty(
        "No call has been handled yet" if handled else "Nobody is waiting", advice
    )
    lists = h.nav(aria_label="Calls")[
        h.a(href=_PATH, aria_current=not handled and "true")["Waiting"],
        h.a(href=f"{_PATH}?handled=true", aria_current=handled and "true")["Handled"],
    ]
    content = (
        heading("Calls", "Calls that were handled, the newest first." if handled else lede),
        h.div(".period")[lists, parts.name_field("Your name")],
        parts.queue(calls, (_call(each, names, now) for each in calls.items), _PATH) or nothing,
    )
    return View("Calls", content)


def reply_view(trace: Trace, call: CallState, names: Mapping[str, str]) -> View:
    run = trace.run
    # A reply that the platform refused is offered again, so that its words aren't lost.
    undelivered = call.replies[-1].text if call.problem and call.replies else ""
    form = h.form(method="post", action=f"{_PATH}/{run.id}/reply")[
        text_area("text", "Reply", rows=6, text=undelivered, main=True),
        parts.name_field("Your name, shown above the reply"),
        error_line(),
        h.div(".actions")[
            h.button(".primary")["Send to asker"],
            h.a(".button.quiet", href=_PATH)["Cancel"],
            h.span(id="progress"),
        ],
    ]
    sent = [
        (
            h.p(".meta")[h.bdi[name_of(reply.by, names)]],
            h.blockquote(".plain", dir="auto")[reply.text],
        )
        for reply in call.replies
        if reply.text
    ]
    about = h.aside(aria_label="Background")[
        h.h2["The question"],
        h.blockquote(".plain", dir="auto")[parts.excerpt(run.topic, 1_000)],
        parts.facts(
            place(trace.line, names), _thread(call), h.a(href=f"/desk/runs/{run.id}")["See its run"]
        ),
        (h.h2["Earlier replies"], sent) if sent else None,
    ]
    lede = "It is posted in the asker's thread, and they are notified. It isn't kept as an answer."
    content = heading("Reply to a call", lede), h.div(".split")[form, about]
    return View("Reply to a call", content, places_error=True)


def standing(call: CallState, names: Mapping[str, str]) -> str:
    """Such as "Claimed by Sam"."""
    if not call.waiting:
        return f"Handled by {name_of(call.handled_by, names)}"
    return f"Claimed by {name_of(call.claimed_by, names)}" if call.claimed_by else "Waiting"


def _call(listed: ListedCall, names: Mapping[str, str], now: float) -> h.Element:
    line, call, asker = listed.line, listed.call, listed.asker
    state, _, by = standing(call, names).partition(" ")

    def step(text: str, name: str) -> h.Element:
        return parts.action(text, f"{_PATH}/{line.id}/{name}", about=line.question, author="")

    facts = parts.facts(
        h.bdi[asker.name or names.get(asker.id, asker.id)],
        place(line, names),
        ("Called ", parts.moment(call.called_at, now)),
        h.bdi[f"{state} {by}"] if by else None,
        _thread(call),
        parts.badge("Staff not pinged yet", "bad") if call.waiting and not call.notified else None,
    )
    actions = [step("Reopen", "reopen")]
    if call.waiting:
        claim = step("Unclaim", "unclaim") if call.claimed_by else step("Claim", "claim")
        actions = [claim, step("Mark as handled", "close")]
    return parts.row(
        parts.badge(state, {"Waiting": "warn", "Handled": "good"}.get(state, "calm")),
        (question_link(line), h.p(".why.bad")[call.problem] if call.problem else None, facts),
        parts.link_button("Reply", f"{_PATH}/{line.id}", about=line.question),
        *actions,
    )


def _thread(call: CallState) -> h.Element | None:
    link = call.message and call.message.link
    return h.a(href=link, rel="noreferrer")["Open the thread"] if link else None
