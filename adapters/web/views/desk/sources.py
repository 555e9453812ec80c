"""The sources that are kept in sync, each with how its last sync went."""

from collections.abc import Sequence

import htpy as h

from adapters.web.views.desk import parts
from adapters.web.views.html import optional
from core.knowledge.catalogue import SourceStatus


def source_list(sources: Sequence[SourceStatus], now: float) -> h.Node:
    if not sources:
        return None
    listed = h.div("#sources", data_live=True)[parts.rows(_source(s, now) for s in sources)]
    return h.h2["Sources"], listed, h.h2["Indexed documents"]


def _source(source: SourceStatus, now: float) -> h.Element:
    last = ("Last sync ", parts.moment(source.synced_at, now)) if source.synced_at else None
    since = source.failing_since if source.failing_since != source.synced_at else None
    body = (
        parts.title(source.address),
        optional(h.p, source.error or "", class_="why bad"),
        parts.facts(
            source.kind.capitalize(),
            f"Collection {source.collection}",
            last,
            source.counts,
            ("First failed ", parts.moment(since, now)) if since else None,
        ),
    )
    sync = parts.action(
        "Sync now",
        "/desk/sources/sync",
        about=source.address,
        collection=source.collection,
        address=source.address,
    )
    return parts.row(_badge(source), body, sync)


def _badge(source: SourceStatus) -> h.Element:
    if source.running or source.requested or not source.synced_at:
        return parts.badge("Syncing" if source.running else "Waiting", "busy")
    if source.error:
        return parts.badge("Failed", "bad")
    return parts.badge("Partly synced", "warn") if source.skipped else parts.badge("Synced", "good")
