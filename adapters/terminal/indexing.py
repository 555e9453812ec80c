"""What the index holds, and what a refresh did, as lines of text."""

import json
from collections.abc import Sequence
from itertools import groupby

from adapters.terminal.text import say
from core.knowledge.catalogue import Listing, Report
from core.text.wording import counted


def show_report(report: Report, collection: str) -> None:
    for caveat in report.warnings:
        say(f"Note on {caveat.path}: {caveat.message}")
    for item in report.skipped:
        say(f"Skipped {item.path}: {item.cause}")
    if report.error:
        say(report.error.rstrip(".") + ("." if report.removed else ". Nothing was removed."))
    details = report.counts
    say(f"Indexed {counted(report.read, 'document')} in {collection}{details and ': '}{details}.")


def show_documents(listings: Sequence[Listing], *, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"documents": [listing.model_dump() for listing in listings]}, indent=2))
        return
    if not listings:
        say("Nothing is indexed yet. Add documents with `redraft index PATH`.")
    ordered = sorted(listings, key=lambda listing: (listing.collection, listing.path))
    for collection, group in groupby(ordered, key=lambda listing: listing.collection):
        members = list(group)
        say(f"{collection}: {counted(len(members), 'document')}")
        for listing in members:
            state = listing.state + (f": {listing.error}" if listing.error else "")
            say(f"  {listing.path}  ({counted(listing.passages, 'passage')}, {state})")
