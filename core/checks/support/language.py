"""Enough of a text's language to know whether its words can be held against another's."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from core.checks.draft import Draft
from core.checks.support.vocabulary import words
from core.text.caching import remembered

ENGLISH = "en"

_COMMON = {
    ENGLISH: "the of and is are you your with for that this can be it not from by or to have we "
    "has does how what which our they their at any but if there when within up were "
    "yes on get many much long should would must each",
    "de": "der die das und ist sind nicht mit für von ein eine sie wir werden kann können auf zu",
    "fr": "le la les des et est sont pas vous nous pour dans une du au avec être sur",
    "es": "el la los las y es son para con una del por puede su que se",
    "it": "il la gli di è sono non per con una della che può dei",
    "pt": "os as é são não para com uma da do em pode que você",
    "nl": "het een en van is zijn niet voor met u kunt worden op te",
}
_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE = 3_000
_LEAST_SHARE = 0.06
_SHARED_WORDS = 0.4
_SHORT = 12
_ONLY_ENGLISH = re.compile(r"\b(?:the|and|you|your|with|this|that|what|how|yes)\b|n['’]t\b", re.I)


@lru_cache(maxsize=2)  # each check asks, and so does each receipt
def shares_language(draft: Draft) -> bool:
    """Whether the draft's words can be held against those of its sources."""
    if not draft.sources:
        return False
    ours = language_of(draft)
    theirs = {_language(source.text) for source in draft.sources} - {""}
    if ours and theirs:
        return theirs == {ours}
    own = set(words(draft.text[:_SAMPLE]))
    held = {word for source in draft.sources for word in words(source.text[:_SAMPLE])}
    return bool(held) and len(own & held) >= _SHARED_WORDS * len(own)


def language_of(draft: Draft) -> str:
    """A draft that is too short to tell is taken to be in the language of its question."""
    own = _language(draft.text)
    found = _WORD.findall(draft.text[:_SAMPLE])
    if own or len(found) > _SHORT or sum(not word.isascii() for word in found) > 1:
        return own
    return _language(f"{draft.question[-_SAMPLE // 10 :]} {draft.text}")


@remembered(1024)
def _language(text: str) -> str:
    """A language's code, the name of a script other than Latin, or "" if it can't be told."""
    found = _WORD.findall(text[:_SAMPLE].lower())
    foreign = [letter for word in found if not word.isascii() for letter in word]
    scripts = Counter(unicodedata.name(letter, "?").split()[0] for letter in foreign)
    del scripts["LATIN"]
    if scripts.total() > len(found) / 2:
        return "HIRAGANA" if scripts["HIRAGANA"] else scripts.most_common(1)[0][0]
    counts = Counter(found)
    hits = {code: [counts[word] for word in common.split()] for code, common in _COMMON.items()}
    best = max(hits, key=lambda code: sum(hits[code]))
    # One word may be chance: "to" is Polish too, and "for" Danish.
    is_english = best == ENGLISH and _ONLY_ENGLISH.search(text, 0, _SAMPLE)
    is_clear = is_english or sum(map(bool, hits[best])) > 1
    return best if is_clear and sum(hits[best]) >= _LEAST_SHARE * len(found) else ""
