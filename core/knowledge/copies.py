"""Which passages are copies of one another."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from core.knowledge.candidates import Candidate
from core.knowledge.follow_up import Probe
from core.knowledge.source import Source

_PLACE = re.compile(r"(?:^| › )(?:page|slide|rows?) [\d–]+$")
_COPY_MARK = re.compile(
    r"(?<![a-z])(?:copy(?: of)?|kopie(?: von)?|backup|bak|old|new|final|draft|v(?=\d))(?![a-z])"
    r"|\(\d+\)|(?<!\d)(?:\d\d?|(?:19|20)\d\d(?:\d{4})?)(?!\d)"
)
"""What people and file managers add to the name of a copy: a word, a counter or a date."""


def without_copies(
    candidates: Sequence[Candidate], order: Sequence[int], probes: Sequence[Probe]
) -> list[int]:
    """A copy stays if its path has a word of the question that the better copies lack.

    So a question about both plans gets `team/limits.md` and `business/limits.md`.
    """
    subjects = {term for probe in probes if probe.names_subject for term in probe.subjects}
    shown: dict[tuple[str, str, str], set[str]] = {}
    kept: list[int] = []
    for index in order:
        candidate = candidates[index]
        headings = " ".join(_PLACE.sub("", candidate.source.location).split())
        identity = (_title(candidate.source), headings, candidate.wording)
        held = subjects.intersection((*candidate.heading_terms, *candidate.body_terms))
        if identity not in shown or held - shown[identity]:
            shown.setdefault(identity, set()).update(held)
            kept.append(index)
    return kept


def _title(source: Source) -> str:
    """The title as it is compared. One that is the file's name loses the marks of a copy.

    The rest of the name counts: it may be all that tells `team.txt` from `business.txt`.
    """
    title = source.title.casefold()
    if source.title == PurePosixPath(source.document).stem:
        title = re.sub(r"[-_.()]", " ", _COPY_MARK.sub(" ", title))
    return " ".join(title.split())
