"""What changed in the documents under an answer, and the answer that replaces it."""

from collections.abc import Iterable

import htpy as h

from adapters.web.views.markdown import render_markdown
from core.run import Outdated, PageChange
from core.status import NO_CORRECTION, OUT_OF_DATE
from core.text.links import is_web_url, urls_held


def outdated_notice(outdated: Outdated) -> h.Element:
    correction: h.Node = h.p[NO_CORRECTION]
    if fixed := outdated.correction:
        prose = render_markdown(fixed.answer, urls=urls_held(fixed.sources), citations=frozenset())
        names = (h.p(".meta")[f"[{s.number}] ", page_link(s.name, s.url)] for s in fixed.sources)
        correction = h.h3["Corrected answer"], h.div(".prose")[prose], names
    return h.div(".notice.warn.overturned")[
        h.p[h.strong[OUT_OF_DATE]], page_changes(outdated.changes), correction
    ]


def page_changes(changes: Iterable[PageChange]) -> list[h.Element]:
    return [
        h.div(".page-change")[
            h.p(".meta")[page_link(change.page, change.url)],
            (
                h.p(dir="auto")[
                    h.span(".meta")[f"{name}: "], (h.del_ if text == change.before else h.ins)[text]
                ]
                for name, text in change.sides
            ),
        ]
        for change in changes
    ]


def page_link(name: str, url: str | None) -> h.Element:
    return h.a(href=url, rel="noreferrer")[name] if url and is_web_url(url) else h.bdi[name]
