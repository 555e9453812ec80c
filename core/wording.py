"""Small helpers for what we say to people."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(text: str, size: int) -> str:
    """The beginning of a text, in whole words where it has spaces."""
    if len(text) <= size:
        return text
    return (text[: size + 1].rpartition(" ")[0] or text[:size]) + "…"
