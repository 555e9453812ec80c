"""An answer as it is pasted somewhere else."""

from collections.abc import Iterator

import htpy as h

from adapters.chat.content import Block, CodeBlock
from adapters.chat.markdown import parse
from adapters.web.views.html import render
from adapters.web.views.markdown import render_markdown
from adapters.web.views.sources import source_name
from core.run import Run
from core.text.editing import without_citations
from core.text.links import live_urls


def copy_buttons(run: Run) -> Iterator[h.Element]:
    """Buttons that copy the answer: bare for a customer, and with its sources for a colleague."""
    yield _button("Copy", run, without_citations(run.answer), [])
    if cited := [
        f"[{source.number}] {source_name(source)} {source.url or ''}".strip()
        for source in run.cited_sources
    ]:
        yield _button("Copy with sources", run, run.answer, cited, class_="quiet")


def plain_text(markdown: str) -> str:
    """Without markup. Lists keep their bullets, links their addresses, and code its lines."""
    # With no live URL, every link is written out as "words (address)".
    return "\n".join(map(_plain, parse(markdown, live=frozenset()))).strip("\n")


def _plain(block: Block) -> str:
    if isinstance(block, CodeBlock):
        text = block.text
    else:
        words = "".join(f"~{s.text}~" if "strike" in s.styles else s.text for s in block.spans)
        text = ("> " if block.quoted else "") + block.lead + words
    return f"\n{text}" if block.spaced else text


def _button(
    label: str, run: Run, markdown: str, sources: list[str], class_: str | None = None
) -> h.Element:
    text = "\n".join((plain_text(markdown), "", *sources)).rstrip()
    html = render(
        render_markdown(markdown, urls=live_urls(run), citations=frozenset()),
        (h.div[line] for line in sources),
    )
    return h.button(class_=class_, data_action="copy", data_text=text, data_html=html)[label]
