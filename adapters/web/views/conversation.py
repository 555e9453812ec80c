"""What comes before a run, and the box for what comes after it."""

from collections.abc import Sequence

import htpy as h

from adapters.web.views.clipboard import plain_text
from adapters.web.views.forms import needs_script, shortcut_hint
from adapters.web.views.html import folded, optional
from core.run import Run
from core.status import headline
from core.text.editing import without_citations
from core.text.wording import counted, shortened, single_spaced

_UNFOLDED = 2
"""The newest turns. More would push the answer off a phone's screen."""
_EXCERPT = 240


def earlier_turns(run: Run, earlier: Sequence[Run]) -> h.Element | None:
    """`earlier` is oldest first, and may stop short of the conversation's start."""
    if not run.follows:
        return None
    note = None
    if not earlier:
        note = h.p(".meta")["This follows a question that is no longer available."]
    elif earlier[0].follows:
        note = h.p(".meta")["The conversation began before this."]
    older, newer = earlier[:-_UNFOLDED], earlier[-_UNFOLDED:]
    summary = counted(len(older), "earlier question")
    return h.section(".earlier", aria_label="The conversation so far")[
        folded(summary, note, h.ol[map(_turn, older)]) if older else note,
        h.ol[map(_turn, newer)] if newer else None,
    ]


def follow_up_form(run: Run) -> h.Element | None:
    if run.outcome is None:
        return None
    examples = "Such as “Shorter”, “In German” or “That's wrong”"
    area = h.textarea(
        name="topic",
        rows=1,
        dir="auto",
        required=True,
        placeholder=None if run.clarifying else examples,
        autofocus=run.clarifying,
        aria_describedby="answer" if run.clarifying else None,
    )
    return h.form(id="follow-up", method="post")[
        h.label(".field")["Your answer" if run.clarifying else "Follow up", area],
        needs_script(),
        h.p(".notice.error", role="alert"),
        h.div(".actions")[h.button(".primary")["Send"], shortcut_hint()],
    ]


def _turn(run: Run) -> h.Element:
    question = h.a(href=f"/runs/{run.id}", dir="auto")[_excerpt(run.topic) or "(No words)"]
    answer = _excerpt(plain_text(without_citations(run.answer)) or run.reason)
    is_sound = run.outcome in ("passed", "corrected") and not run.corrected_by
    caveat = None if is_sound or run.clarifying else headline(run)
    return h.li[
        question, optional(h.p, answer, class_="said"), optional(h.p, caveat, class_="meta")
    ]


def _excerpt(text: str) -> str:
    return shortened(single_spaced(text), _EXCERPT)
