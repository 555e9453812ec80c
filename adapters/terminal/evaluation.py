"""The report of `redraft eval`."""

import sys

from rich.table import Table

from adapters.terminal.text import console_on
from core.evaluation.intervals import Estimate
from core.evaluation.results import Summary
from core.text.wording import counted


def show_summary(summary: Summary, *, as_json: bool) -> None:
    if as_json:
        print(summary.model_dump_json(indent=2))
        return
    table = Table(counted(summary.examples, "question"), "First draft", "Final", box=None)
    for name, first, final, style in (
        ("Right", summary.right_first, summary.right_final, ".0%"),
        ("Fixed", None, summary.fixed, ".0%"),
        ("Broken", None, summary.broken, ".0%"),
        ("Declined", None, summary.declined, ".0%"),
        ("Document found", None, summary.found_document, ".0%"),
        ("Length kept", None, summary.length_kept, ".0%"),
        ("Tokens, mean", summary.tokens_first, summary.tokens_final, ",.0f"),
        ("Seconds, mean", summary.seconds_first, summary.seconds_final, ".1f"),
    ):
        if final:
            table.add_row(name, _cell(first, style), _cell(final, style))
    console_on(sys.stdout).print(table, "Ranges are 95% intervals.")


def _cell(estimate: Estimate | None, style: str) -> str:
    if not estimate:
        return ""
    count = "" if estimate.count is None else f"{estimate.count} of {estimate.of}, "
    return f"{count}{estimate.value:{style}} ({estimate.low:{style}}–{estimate.high:{style}})"
