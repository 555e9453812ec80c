"""The documents in the index, and the form that adds one."""

from collections.abc import Sequence

import htpy as h

from adapters.formats import FORMATS
from adapters.formats.limits import MEGABYTE, too_large
from adapters.web.desk.queries import DocumentsQuery, Paged
from adapters.web.views.desk import parts
from adapters.web.views.desk.frame import View, heading
from adapters.web.views.desk.sources import source_list
from adapters.web.views.forms import error_line
from adapters.web.views.html import optional
from core.desk.approved import Scope
from core.knowledge.access import DEFAULT_COLLECTION
from core.knowledge.catalogue import Listing, SourceStatus
from core.text.wording import counted

MAX_UPLOAD_BYTES = 25 * MEGABYTE
TOO_LARGE = f"The file is {too_large(MAX_UPLOAD_BYTES)}. Add it with “redraft index” instead."

_PATH = "/desk/documents"
_TONES = {"failed": "bad", "stale": "warn", "embedding": "busy", "ready": "good"}
"""In the order of the list: what needs someone comes first."""
_MEANINGS = {"stale": "An older copy is in use", "embedding": "Found by keywords only, so far"}


def documents_view(
    listings: Sequence[Listing],
    sources: Sequence[SourceStatus],
    scopes: Sequence[Scope],
    query: DocumentsQuery,
    *,
    now: float,
) -> View:
    advice = (
        "Upload a file here. For a whole folder or a docs site, run ",
        (h.code["redraft index"], " or set ", h.code["DOCS_DIR"], "."),
    )
    content = (
        heading("Documents", "What Redraft answers from. Those with errors come first."),
        _upload(scopes, query.collection or DEFAULT_COLLECTION),
        error_line(),
        source_list(sources, now),
        _list(listings, query, now) if listings else _live(parts.empty("No documents yet", advice)),
    )
    return View("Documents", content, places_error=True)


def _list(listings: Sequence[Listing], query: DocumentsQuery, now: float) -> h.Node:
    found = [
        each
        for each in listings
        if query.state in (None, each.state)
        and query.collection in (None, each.collection)
        and query.finds(each.path, each.title, each.error or "")
    ]
    paged = Paged(sorted(found, key=lambda each: [*_TONES].index(each.state)), query)
    collections = {name: name for name in sorted({each.collection for each in listings})}
    filters = parts.filters(
        _PATH,
        "Search titles, paths and errors",
        query.q,
        parts.select("collection", "Any collection", collections, query.collection),
        parts.state_select(_TONES, (each.state for each in listings), query.state),
    )
    listed = parts.rows(_document(each, now) for each in paged.items), parts.pager(paged, _PATH)
    return filters, _live(listed if found else parts.nothing_found("documents", _PATH))


def _live(content: h.Node) -> h.Element:
    """The page's script keeps this up to date while anything is being synced or embedded."""
    return h.div("#documents", data_live=True)[content]


def _document(listing: Listing, now: float) -> h.Element:
    name, error = listing.title or listing.path, listing.error or ""
    body = (
        parts.title(parts.excerpt(name)),
        optional(h.p, error[:1].upper() + error[1:], class_=f"why {_TONES[listing.state]}"),
        parts.facts(
            h.bdi[listing.path] if name != listing.path else None,
            "Uploaded" if listing.shelf.startswith("upload:") else h.bdi[f"From {listing.shelf}"],
            f"Collection {listing.collection}",
            counted(listing.passages, "passage") if listing.passages else None,
            parts.moment(listing.indexed_at, now) if listing.indexed_at else None,
            _MEANINGS.get(listing.state),
        ),
    )
    confirm = (
        f"Remove {listing.path} from {listing.collection}?\n\n"
        "Approved answers that rest on it are suspended. If it came from a source "
        "and is still there, the next sync brings it back."
    )
    remove = parts.action(
        "Remove",
        f"{_PATH}/remove",
        about=listing.path,
        confirm=confirm,
        collection=listing.collection,
        path=listing.path,
        shelf=listing.shelf,
    )
    return parts.row(parts.badge(listing.state.capitalize(), _TONES[listing.state]), body, remove)


def _upload(scopes: Sequence[Scope], collection: str) -> h.Element:
    suffixes = ",".join([".zip", *(suffix for each in FORMATS for suffix in each.suffixes)])
    file = h.input(type="file", name="file", accept=suffixes, required=True)
    target = h.input(
        name="collection", value=collection, list="known", required=True, autocapitalize="none"
    )
    limit = (
        f"Up to {MAX_UPLOAD_BYTES // MEGABYTE} MB. It replaces an upload of the same name. "
        "To start a collection, type a new name."
    )
    readers = ((h.dt[scope.collection], h.dd[scope.readers]) for scope in scopes)
    return h.form(
        ".upload",
        method="post",
        action=_PATH,
        data_limit=MAX_UPLOAD_BYTES,
        data_too_large=TOO_LARGE,
    )[
        h.label(".field")["File", file],
        h.label(".field")["Collection", target],
        h.datalist(id="known")[(h.option(value=scope.collection) for scope in scopes)],
        h.button(".primary")["Upload"],
        h.p(".meta")[limit, " ", h.strong(id="progress", role="status")],
        h.details(".more")[h.summary["Who can read each collection"], h.dl[readers]],
    ]
