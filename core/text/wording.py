"""Small helpers for what we say to people."""

import re


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def single_spaced(text: str) -> str:
    return " ".join(text.split())


def shortened(text: str, size: int) -> str:
    """The beginning of a text, in whole words where it has spaces."""
    if len(text) <= size:
        return text
    return (text[: size + 1].rpartition(" ")[0] or text[:size]) + "…"


def quotes_from(quote: str, text: str) -> bool:
    """Whether a model's quotation is in a text, whatever its case and punctuation."""
    part, whole = (re.findall(r"\w+", each.casefold()) for each in (quote, text))
    return bool(part) and " ".join(part) in " ".join(whole)
