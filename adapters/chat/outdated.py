"""The thread message for an answer that a change to the documents has made wrong."""

from adapters.chat.content import Block, ChatLine, ChatView
from adapters.chat.inline import literal, one_line
from adapters.chat.markdown import parse
from adapters.chat.sections import sections, source_lines, source_name, texts, title, titled
from core.knowledge.source import Source
from core.run import Outdated, PageChange
from core.status import (
    NO_CORRECTION,
    OUT_OF_DATE,
)
from core.text.links import urls_held
from core.text.wording import shortened

_SENTENCE = 300


def outdated_view(outdated: Outdated) -> ChatView:
    fixed = outdated.correction
    if not fixed:
        return ChatView(
            sections(
                [title(OUT_OF_DATE)],
                *map(_change, outdated.changes),
                texts([NO_CORRECTION], frozenset()),
            )
        )
    content = sections(
        [title(OUT_OF_DATE)],
        *map(_change, outdated.changes),
        titled("Corrected answer", parse(fixed.answer, urls_held(fixed.sources))),
        source_lines(fixed.sources),
    )
    return ChatView(content, f"Passed review · {outdated.label}")


def _change(change: PageChange) -> list[Block]:
    return [
        ChatLine(source_name(Source(text="", title=change.page, url=change.url))),
        *(
            ChatLine(
                literal(f"{name}: {shortened(one_line(text), _SENTENCE)}", frozenset()), quoted=True
            )
            for name, text in change.sides
        ),
    ]
