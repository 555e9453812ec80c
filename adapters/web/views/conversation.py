"""What comes before a run, and the box for what comes after it."""

from collections.abc import Sequence

from adapters.web.views.clipboard import plain_text
from adapters.web.views.forms import needs_script, shortcut_hint
from adapters.web.views.html import Html, optional, tag
from core.run import Run
from core.status import headline
from core.text.editing import without_citations
from core.text.wording import counted, shortened

_UNFOLDED = 2
"""The newest turns. More would push the answer off a phone's screen."""
_EXCERPT = 240


def earlier_turns(run: Run, earlier: Sequence[Run]) -> Html | None:
    """`earlier` is oldest first, and may stop short of the conversation's start."""
    if not run.follows:
        return None
    note = None
    if not earlier:
        note = tag("p", "This follows a question that is no longer available.", class_="meta")
    elif earlier[0].follows:
        note = tag("p", "The conversation began before this.", class_="meta")
    older, newer = earlier[:-_UNFOLDED], earlier[-_UNFOLDED:]
    summary = tag("summary", counted(len(older), "earlier question"))
    return tag(
        "section",
        tag("details", summary, note, _turns(older), class_="more") if older else note,
        _turns(newer) if newer else None,
        class_="earlier",
        aria_label="The conversation so far",
    )


def follow_up_form(run: Run) -> Html | None:
    if run.outcome is None:
        return None
    examples = "Such as “Shorter”, “In German” or “That's wrong”"
    area = tag(
        "textarea",
        name="topic",
        rows=1,
        dir="auto",
        required=True,
        placeholder=None if run.clarifying else examples,
        autofocus=run.clarifying,
        aria_describedby="answer" if run.clarifying else None,
    )
    return tag(
        "form",
        tag("label", "Your answer" if run.clarifying else "Follow up", area, class_="field"),
        needs_script(),
        tag("p", class_="notice error", role="alert"),
        tag("div", tag("button", "Send", class_="primary"), shortcut_hint(), class_="actions"),
        id="follow-up",
        method="post",
    )


def _turns(runs: Sequence[Run]) -> Html:
    return tag("ol", map(_turn, runs))


def _turn(run: Run) -> Html:
    question = tag("a", _excerpt(run.topic) or "(No words)", href=f"/runs/{run.id}", dir="auto")
    answer = _excerpt(plain_text(without_citations(run.answer)) or run.reason)
    is_sound = run.outcome in ("passed", "corrected") and not run.corrected_by
    caveat = None if is_sound or run.clarifying else headline(run)
    return tag(
        "li", question, optional("p", answer, class_="said"), optional("p", caveat, class_="meta")
    )


def _excerpt(text: str) -> str:
    return shortened(" ".join(text.split()), _EXCERPT)
