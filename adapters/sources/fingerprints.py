"""Telling what has changed, also where one file holds many documents."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping

from adapters.formats import VERSION, format_for
from adapters.formats.content import DISALLOWED, NEEDS_SCRIPTS, NO_TEXT, UNPUBLISHED
from core.knowledge.document import Document, Skipped, Unchanged

_WITHDRAWN = (NO_TEXT, UNPUBLISHED, DISALLOWED)


class Fingerprints:
    """What the index holds. A file's documents have its path, alone or before `/` or `#`.

    The last document of a file carries their count after the file's stamp. Without that, a
    refresh interrupted halfway through an archive would look complete to the next one.
    """

    def __init__(self, fingerprints: Mapping[str, str]) -> None:
        self._fingerprints = fingerprints
        self._paths = sorted(fingerprints)

    def stamp(self, path: str) -> str:
        """The file's stamp when it was last read to its end, or "" if it never was."""
        found = [self._fingerprints[each].partition("|") for each in self._inside(path)]
        stamps = {stamp for stamp, _, _ in found}
        complete = any(count == str(len(found)) for _, _, count in found)
        return stamps.pop() if complete and len(stamps) == 1 else ""

    def unchanged(self, path: str) -> Iterator[Unchanged]:
        return (Unchanged(path=each) for each in self._inside(path))

    def kept(self, skipped: Skipped) -> Iterator[Skipped | Unchanged]:
        """Reports a file as skipped, and the documents read from it earlier as unchanged."""
        yield skipped
        yield from (each for each in self.unchanged(skipped.path) if each.path != skipped.path)

    def stamped(
        self, items: Iterable[Document | Skipped], stamp: str
    ) -> Iterator[Document | Skipped | Unchanged]:
        """One file's documents with their fingerprints. `stamp` must not contain `|`."""
        held: Document | None = None
        paths: set[str] = set()
        skipped: list[Skipped] = []
        for item in items:
            if isinstance(item, Skipped):
                if not self._is_withdrawn(item):
                    skipped.append(item)
                    continue
                # As `Skipped`, the old text would stay in the index.
                item = Document(path=item.path, title="", passages=(), warnings=(item.cause,))
            if held:
                yield held.but(fingerprint=stamp)
            held = item
            paths.add(item.path)
        if held:
            yield held.but(fingerprint=f"{stamp}|{len(paths)}")
        for item in skipped:
            kept = self.kept(item)
            yield next(kept)
            yield from (each for each in kept if each.path not in paths)

    def _is_withdrawn(self, item: Skipped) -> bool:
        """Its author took the text away, or an older reader took "Loading…" for its text."""
        if (held := self._fingerprints.get(item.path)) is None:
            return False
        is_placeholder = item.cause == NEEDS_SCRIPTS and not held.startswith(f"{VERSION}:")
        return is_placeholder or item.cause in _WITHDRAWN

    def _inside(self, path: str) -> list[str]:
        found = [path] if path in self._fingerprints else []
        if path.lower().endswith(".zip"):
            separator = "/"
        elif "://" in path or ((reader := format_for(path)) and reader.holds_many):
            separator = "#"
        else:
            return found
        start = bisect_left(self._paths, path + separator)
        end = bisect_left(self._paths, path + chr(ord(separator) + 1), start)
        return found + self._paths[start:end]
