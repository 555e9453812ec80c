"""The gaps in the documents: the list, and one gap with every wording of its question."""

from collections.abc import Mapping, Sequence

import htpy as h

from adapters.web.desk.queries import Paged
from adapters.web.views.desk import parts
from adapters.web.views.desk.frame import View, heading
from core.desk.overview import Gap, Wording
from core.text.wording import counted

_PATH = "/desk/gaps"
_LISTED_WORDINGS = 4


def gaps_view(gaps: Paged[Gap], names: Mapping[str, str], *, now: float) -> View:
    lede = "Questions that the documents didn't answer, or that were voted down. Most asked first."
    advice = (
        "When the documents fall short, the question lands here beside others that mean the "
        "same, so that you write the answer once."
    )
    listed = parts.queue(gaps, (_gap(gap, names, now) for gap in gaps.items), _PATH)
    return View("Gaps", (heading("Gaps", lede), listed or parts.empty("No open gaps", advice)))


def wordings_to_close(gap: Gap) -> h.Element:
    """For the form: those that a model or a person has put in the gap are ticked."""
    boxes = (
        h.label(".box", dir="auto")[
            h.input(
                type="checkbox",
                name="wordings",
                value=each.id,
                checked=each.is_confirmed or each is gap.wordings[0],
            ),
            parts.excerpt(each.question),
        ]
        for each in gap.wordings
    )
    hint = "A question stays open for askers who can't read the answer where you keep it."
    return h.fieldset(".closes")[h.legend["It answers"], boxes, h.p(".meta")[hint]]


def about_gap(gap: Gap, others: Sequence[Gap], names: Mapping[str, str]) -> h.Node:
    where = ", ".join(names.get(key, key) for key in gap.channels)
    options = {each.id: parts.excerpt(each.question, 60) for each in others if each.id != gap.id}
    merge = h.form(".merge", method="post", action=f"{_PATH}/{gap.id}/merge")[
        h.select(name="into", aria_label="The other gap", required=True)[
            h.option(value="")["Choose a gap"],
            (h.option(value=key)[text] for key, text in options.items()),
        ],
        h.button["Merge"],
    ]
    return (
        h.h2["This gap"],
        h.p[f"Asked {counted(gap.count, 'time')}{f' in {where}' if where else ''}."],
        h.ul(".asked")[(_in_full(each, gap) for each in gap.wordings)],
        (h.h2["The same as another gap?"], merge) if options else None,
    )


def _gap(gap: Gap, names: Mapping[str, str], now: float) -> h.Element:
    path, (first, *others) = f"{_PATH}/{gap.id}", gap.wordings
    count = h.strong[f"{gap.count:,}"], " ", "time" if gap.count == 1 else "times"
    listed = [
        h.li[h.span(dir="auto")[parts.excerpt(each.question)], _shortfall(each)]
        for each in others[:_LISTED_WORDINGS]
    ]
    if more := len(others) - len(listed):
        listed.append(h.li[h.a(href=path)[f"and {counted(more, 'more wording')}"]])
    facts = parts.facts(
        ("Last asked ", parts.moment(gap.last_asked_at, now)),
        *(names.get(key, key) for key in gap.channels),
        h.a(href=f"/desk/runs/{first.run_id}")["See its run"],
    )
    body = (
        parts.title(parts.excerpt(gap.question), path),
        _shortfall(first),
        h.ul(".wordings", aria_label="Also asked as")[listed] if listed else None,
        facts,
    )
    return parts.row(
        h.span(".count")[count],
        body,
        parts.link_button("Write the answer", path, about=gap.question),
        parts.action("Close", f"{path}/close", about=gap.question),
    )


def _in_full(wording: Wording, gap: Gap) -> h.Element:
    split = parts.action(
        "Split off", f"{_PATH}/{gap.id}/split", about=wording.question, wording=wording.id
    )
    return h.li[
        parts.title(parts.excerpt(wording.question)),
        _shortfall(wording, limit=600),
        parts.facts(
            counted(wording.count, "time"), h.a(href=f"/desk/runs/{wording.run_id}")["See its run"]
        ),
        split if len(gap.wordings) > 1 else None,
    ]


def _shortfall(wording: Wording, limit: int = 160) -> h.Node:
    """The answer that wasn't good enough, and why."""
    lines = [
        *([("Answered", wording.answer)] if wording.answer else []),
        *(("Left open", part) for part in wording.open_parts),
        *(("Voted down", reason) for reason in wording.reasons[:3]),
    ]
    return [
        h.p(".shortfall")[h.strong[f"{name}: "], h.bdi[parts.excerpt(text, limit)]]
        for name, text in lines
    ]
