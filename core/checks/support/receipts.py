"""Which sentences the reviewer has judged, and the evidence that each of those is held to."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from core.checks.draft import Draft
from core.checks.reading.assertions import Sentence
from core.checks.support.evidence import Evidence, Line
from core.checks.support.language import shares_language
from core.checks.support.statements import statements, without_own_deed
from core.review.claims import Claim, Quote, located


class Receipt(Evidence):
    """Only the quoted sentences, under their sources' headings."""

    is_receipt = True

    def __init__(self, draft: Draft, quotes: Sequence[Quote]) -> None:
        quoted = (
            source.but(text=text)
            for source in draft.sources
            if (text := "\n\n".join(q.quote for q in quotes if q.source == source.number))
        )
        super().__init__(draft.but(sources=tuple(quoted), claims=()))
        self._whole = draft

    @cached_property
    def same_language(self) -> bool:
        return shares_language(self._whole)

    def nearest(self, wanted: Iterable[str], limit: int = 3) -> list[Line]:
        """The reviewer chose them, so each is near, in whatever words and language."""
        return list(dict.fromkeys([*super().nearest(wanted, len(self.lines)), *self.lines]))


def with_receipt(draft: Draft) -> Iterator[tuple[Sentence, Claim]]:
    """The statements for which the reviewer gave an entry."""
    given = [(span, c) for span, c in located(draft.claims, draft.text) if c.status != "unbacked"]
    for statement in statements(draft.text) if given else ():
        for (start, end), claim in given:
            if start <= statement.start < end:
                yield statement, claim


def without_receipt(draft: Draft) -> list[Sentence]:
    """The statements without a receipt: only these are looked for in the sources by their words."""
    taken = {statement.start for statement, _ in with_receipt(draft)}
    left = [statement for statement in statements(draft.text) if statement.start not in taken]
    return list(filter(None, map(without_own_deed, left))) if draft.by_person else left
