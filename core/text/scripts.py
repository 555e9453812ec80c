"""The letters of scripts that put no spaces between words, as ranges for a character class.

Search is indexed by these, so raise `core.knowledge.terms.VERSION` with any change.
"""

KANA_AND_HAN = (
    "\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U000323af"
)
UNSPACED = f"\u0e01-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3{KANA_AND_HAN}"
"""Thai, Lao, Myanmar and Khmer as well."""
HANGUL = "\uac00-\ud7a3"
"""Korean has spaces, but joins particles to its words."""
