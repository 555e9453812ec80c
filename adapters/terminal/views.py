"""What the terminal shows, as pure functions of the values."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from adapters.terminal.text import markdown, plain, printable
from core.diagnosis import Diagnosis
from core.finding import CORRECTED_TEXT, Finding, Verdict, feedback_beside
from core.knowledge.search import Found
from core.knowledge.source import Source
from core.review.claims import STATUS_WORDS, Claim, not_checked
from core.run import Event, Run
from core.status import LEFT_OPEN, left_open, looked_up_in, status_line
from core.text.diff import is_small, sides, word_diff
from core.text.editing import without_citations
from core.text.wording import counted, shortened, single_spaced

_COLOURS: dict[str | None, str] = {
    **dict.fromkeys(("passed", "corrected", "pass", "ok", "backed"), "green"),
    **dict.fromkeys(("unresolved", "unreviewed", "revise", "doubt", "warning"), "yellow"),
    **dict.fromkeys(("failed", "error", "broken"), "red"),
}
# Marked as `git diff --word-diff` does, so that a change reads without colour too.
_PIECES = {"same": ("{}", ""), "removed": ("[-{}-]", "red"), "added": ("{{+{}+}}", "green")}
_EXCERPT_CHARACTERS = 400


class Progress:
    """The end of the draft, the reviews so far and the stage under way.

    It always fits the screen: lines that have scrolled off can't be erased.
    """

    def __init__(self) -> None:
        self.run: Run | None = None
        self._spinner = Spinner("line", style="cyan")

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if (run := self.run) is None:
            return
        lines = [*plain(run.answer, "dim").wrap(console, options.max_width)] if run.answer else []
        lines += [_review_heading(n, review) for n, review in enumerate(run.reviews, 1)]
        yield from lines[-max(options.size.height - 3, 1) :]
        self._spinner.update(text=plain(status_line(run), "cyan"))
        yield self._spinner


def run_view(run: Run) -> Group:
    still_open = [Text("Still open", "bold"), *map(_finding, run.open_findings)]
    ending = [plain(status_line(run), f"bold {_COLOURS.get(run.outcome, '')}")]
    open_parts = [_indented(plain(part), 2) for part in left_open(run)]
    return _paragraphs(
        [markdown(run.answer)] if run.answer else [],
        [Text(LEFT_OPEN, "bold"), *open_parts] if open_parts else [],
        _run_sources(run),
        _stages(run),
        _evidence(run.claims),
        still_open if run.open_findings else [],
        ending + [plain(line) for line in (_reason(run), *run.notes) if line],
    )


def warnings(run: Run) -> Iterator[str]:
    """What whoever pipes the answer must still be told."""
    if run.outcome not in ("passed", "corrected"):
        yield ": ".join(filter(None, (status_line(run), _reason(run))))
    for finding in run.open_findings:
        yield " ".join(filter(None, ("-", _claim(finding), finding.evidence)))
    yield from (f"{LEFT_OPEN}: {part}" for part in left_open(run))
    yield from run.notes


def verdict_view(verdict: Verdict) -> Group:
    feedback = feedback_beside(verdict.findings, verdict.feedback)
    count = counted(len(verdict.findings), "finding") if verdict.findings else ""
    unchecked = [_indented(plain(text), 2) for text in not_checked(verdict.claims)]
    status = " · ".join(filter(None, (verdict.headline, count, verdict.label)))
    colour = _COLOURS["unreviewed" if verdict.unreviewed else verdict.decision]
    return _paragraphs(
        map(_finding, verdict.findings),
        [plain(feedback)] if feedback else [],
        [Text(CORRECTED_TEXT, "bold"), plain(verdict.corrected)] if verdict.corrected else [],
        _evidence(verdict.claims),
        [Text(STATUS_WORDS["exempt"], "bold"), *unchecked] if unchecked else [],
        (_source(source, source.number) for source in verdict.sources),
        [plain(status, f"bold {colour}")],
    )


def found_view(found: Found) -> Group:
    if not found.sources:
        nothing = "There is no document to search. Add some with `redraft index PATH_OR_URL`."
        return Group(Text("No passage matches." if found.searched else nothing))
    caveat = Text("The documents don't seem to cover this. The nearest passages:", "yellow")
    passages = (_passage(source, rank) for rank, source in enumerate(found.sources, 1))
    return _paragraphs([] if found.covered else [caveat], *passages)


def diagnosis_view(diagnosis: Diagnosis) -> RenderableType:
    said = Text.assemble(plain(diagnosis.subject, "bold"), ": ", plain(diagnosis.detail))
    remedy = [plain(diagnosis.remedy, "cyan")] if diagnosis.remedy else []
    return _hanging(Text(diagnosis.state.ljust(7), _COLOURS[diagnosis.state]), said, *remedy)


def _reason(run: Run) -> str:
    """Why the run ended. A clarifying question gets advice, as there is no thread to reply in."""
    return "Ask again, with that detail in the question." if run.clarifying else run.reason


def _run_sources(run: Run) -> Iterator[RenderableType]:
    if run.sources and (run.outcome == "declined" or not run.answer):
        yield Text("Nearest passages", "bold")
        for rank, source in enumerate(run.sources, 1):
            yield from _passage(source, source.number or rank)
    else:
        yield from (_source(source, source.number) for source in run.cited_sources)


def _source(source: Source, number: int) -> Text:
    address = plain(f"{source.url or source.document}  {source.last_change}".rstrip(), "dim")
    mark = f"[{number}] " if number else ""
    return Text.assemble((mark, "cyan"), plain(source.name), "  ", address)


def _passage(source: Source, number: int) -> Sequence[RenderableType]:
    excerpt = shortened(single_spaced(source.text), _EXCERPT_CHARACTERS)
    return _source(source, number), _indented(plain(excerpt), 4)


def _stages(run: Run) -> Iterator[RenderableType]:
    yield from (plain(words, "dim") for words in map(looked_up_in, run.lookups) if words)
    reviews = revisions = 0
    for event in run.events:
        if event.stage == "review":
            reviews += 1
            yield _review_heading(reviews, event)
            if feedback := feedback_beside(event.findings, event.feedback or ""):
                yield _indented(plain(feedback), 2)
            yield from map(_finding, event.findings)
        elif event.stage == "revise":
            revisions += 1
            yield Text(f"Revision {revisions}", "bold")
            yield from (_indented(_change(c.before, c.after), 2) for c in event.changes)


def _evidence(claims: Sequence[Claim]) -> Iterator[RenderableType]:
    """Each sentence with its quotes. A faulty one's are shown with its finding instead."""
    if not any(claim.status in ("backed", "matched") for claim in claims):
        return
    yield Text("Evidence", "bold")
    for claim in claims:
        if claim.status not in ("exempt", "faulty"):
            status = Text(f"  {STATUS_WORDS[claim.status]}:", _COLOURS.get(claim.status, ""))
            quotes = (f'"{single_spaced(q.quote)}" [{q.source}]' for q in claim.evidence)
            lines = (plain(quote, "dim") for quote in quotes)
            yield _hanging(status, plain(without_citations(claim.text)), *lines)


def _review_heading(number: int, review: Event) -> Text:
    decision = (review.decision or "", _COLOURS.get(review.decision, ""))
    checked = f"  checked {', '.join(review.checked)}" if review.checked else ""
    return Text.assemble((f"Review {number}: ", "bold"), decision, plain(checked, "dim"))


def _claim(finding: Finding) -> str:
    return f'"{finding.quote}": {finding.problem}' if finding.quote else finding.problem


def _finding(finding: Finding) -> RenderableType:
    facts = {"Evidence": finding.evidence, "Fix": finding.fix}
    lines = (Text.assemble((f"{name}: ", "dim"), plain(t)) for name, t in facts.items() if t)
    grade = Text(f"  {finding.grade}", _COLOURS[finding.grade])
    return _hanging(grade, plain(_claim(finding)), *lines)


def _change(before: str, after: str) -> Text:
    if not is_small(pieces := word_diff(before, after)):
        return Text("\n").join(
            plain(f"{name}: {side.text}", "red" if side.kind == "removed" else "green")
            for name, side in sides(before, after)
        )
    text = Text()
    for piece in pieces:
        form, style = _PIECES[piece.kind]
        text.append(form.format(printable(piece.text)), style)
    return text


def _hanging(label: Text, *lines: Text) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    grid.add_row(label, Group(*lines))
    return grid


def _indented(text: Text, columns: int) -> Padding:
    return Padding(text, (0, 0, 0, columns), expand=False)


def _paragraphs(*paragraphs: Iterable[RenderableType]) -> Group:
    """With a blank line between those that hold anything."""
    shown: list[RenderableType] = []
    for lines in filter(None, map(list, paragraphs)):
        shown += [Text(), *lines] if shown else lines
    return Group(*shown)
