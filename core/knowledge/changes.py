"""How a section of a page has changed since it was read, apart from its formatting."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from core.knowledge.source import Source
from core.review.citing import one_for_each_section
from core.run import PageChange
from core.text.sentences import sentence_texts

_BETWEEN = "\n\n"
_FEW_WORDS = 10
_MEANINGFUL = re.compile(r"[^\W_]+(?:[.,]\d+)*|~~|[%$€£¥≤≥±−☐☑]|[<>+-](?=\d)")
"""Words, figures, strikes and signs. Emphasis, bullets, quotation marks and spacing are not."""


def gist(text: str) -> str:
    """The same for two texts that differ only in formatting."""
    return " ".join(_MEANINGFUL.findall(text.casefold()))


def section_now(source: Source, page: Sequence[Source]) -> Source | None:
    """The whole section that holds most of the source's sentences, or else has its heading."""
    said = [words for words in map(gist, sentence_texts(source.text)) if words]

    def closeness(section: Source) -> tuple[bool, bool, int]:
        text = gist(section.text)
        kept = sum(words in text for words in said)
        return 2 * kept > len(said), section.location == source.location, kept

    best = max(one_for_each_section(page), key=closeness, default=None)
    return best.but(number=0) if best and any(closeness(best)) else None


def changes_in(then: Source, now: Source | None) -> list[PageChange]:
    """The sentences that were reworded, removed or added. One that only moved is no change."""
    if now and gist(then.text) == gist(now.text):
        return []
    old, new = sentence_texts(then.text), sentence_texts(now.text) if now else []
    was, stands = [*map(gist, old)], [*map(gist, new)]
    kept = {"", *set(was).intersection(stands)}
    changes = []
    for _, i, j, k, m in SequenceMatcher(a=was, b=stands, autojunk=False).get_opcodes():
        before = [each for each in old[i:j] if gist(each) not in kept]
        after = [each for each in new[k:m] if gist(each) not in kept]
        # As many on each side are rewordings of one another. Otherwise they are one change.
        alike = len(before) == len(after)
        pairs = zip(before, after, strict=True) if alike else [(_joined(before), _joined(after))]
        shown = now or then
        changes += [PageChange(page=shown.name, url=shown.url, before=b, after=a) for b, a in pairs]
    return changes


def narrowed(change: PageChange, text: str) -> PageChange:
    """A change of several sentences, cut down on each side to the one nearest to the text."""
    before, after = (
        max(side.split(_BETWEEN), key=lambda sentence: shared_words(sentence, text))
        for side in (change.before, change.after)
    )
    return change.but(before=before, after=after)


def shared_words(sentence: str, text: str) -> float:
    """How much of a sentence the text repeats. A few common words in a short one count little."""
    words = set(gist(sentence).split())
    return len(words.intersection(gist(text).split())) / (len(words) + _FEW_WORDS)


def _joined(sentences: Sequence[str]) -> str:
    return _BETWEEN.join(sentences)
