"""Fit the evidence into the model's context window by our own count.

Some servers drop the start of a long prompt without a word, and the instructions with it.
"""

import math
from collections.abc import Sequence
from string import ascii_letters

from core.case import Case
from core.knowledge.source import Source
from core.question import Turn
from core.review.marks import marked

_INSTRUCTION_TOKENS = 450
_RECEIPT_TOKENS = 300
"""For the further instructions on receipts."""
_TAG_TOKENS = 12
_HIGH_NUMBER = 99
_HISTORY_SHARE = 0.3


def count_tokens(text: str) -> int:
    """An estimate that errs high: tokenizers split digits, symbols and other scripts finely."""
    encoded = text.encode(errors="replace")
    plain = len(encoded) - len(encoded.translate(None, ascii_letters.encode()))
    spaces = text.count(" ")
    extra_bytes = len(encoded) - len(text)
    return math.ceil((plain + spaces) / 4 + len(text) - plain - spaces + extra_bytes / 4)


def room(case: Case) -> int:
    """Tokens left for sources and history. Below zero, the question itself is too long."""
    rules = max(count_tokens(case.mode.writer), count_tokens(case.mode.reviewer))
    taken = _INSTRUCTION_TOKENS + rules + 2 * case.draft_tokens + count_tokens(case.question.text)
    return case.model.context_window - taken - count_tokens(case.about)


def source_room(case: Case) -> int:
    """Tokens left for sources."""
    left = max(room(case), 0) - sum(map(_turn_tokens, _history(case)))
    if not case.asks_receipts:
        return left
    # With a number before each sentence, the draft grows by up to a half.
    return max(left - _RECEIPT_TOKENS - case.draft_tokens // 2, left // 2)


def source_tokens(source: Source) -> int:
    """With its name and marks, whatever number it will get."""
    return count_tokens(source.name + marked(source.but(number=_HIGH_NUMBER))) + _TAG_TOKENS + 1


def fit(case: Case) -> Case:
    """Keep the newest turns and the best sources that fit, and number the sources."""
    sources = _best(case.sources, source_room(case), with_marks=case.asks_receipts)
    numbered = tuple(source.but(number=n) for n, source in enumerate(sources, start=1))
    return case.but(question=case.question.but(history=_history(case)), sources=numbered)


def _history(case: Case) -> tuple[Turn, ...]:
    share = 0 if case.transforms else _HISTORY_SHARE if case.sources else 1
    return _newest(case.question.history, max(room(case), 0) * share)


def _newest(turns: Sequence[Turn], tokens: float) -> tuple[Turn, ...]:
    kept: list[Turn] = []
    for turn in reversed(turns):
        if _turn_tokens(turn) > tokens:
            if not (text := _start_of(turn.text, tokens / 2 - _TAG_TOKENS)):
                break
            turn = turn.but(text=text)
        kept.append(turn)
        tokens -= _turn_tokens(turn)
    return tuple(reversed(kept))


def _best(sources: Sequence[Source], tokens: int, *, with_marks: bool) -> list[Source]:
    # A thread is in the order of time, and its end matters most.
    newest_first = any(source.kind == "thread" for source in sources)
    kept: list[Source] = []
    for source in reversed(sources) if newest_first else sources:
        if source.kind == "pasted":  # already counted, as part of the question
            kept.append(source)
            continue
        tokens -= count_tokens(source.name) + _TAG_TOKENS
        plain = count_tokens(source.text)
        size = count_tokens(marked(source.but(number=len(kept) + 1))) if with_marks else plain
        if size > tokens:
            if not kept and (text := _start_of(source.text, tokens * plain / max(size, 1))):
                kept.append(source.but(text=text))
            break
        kept.append(source)
        tokens -= size
    return kept[::-1] if newest_first else kept


def _turn_tokens(turn: Turn) -> int:
    return count_tokens(turn.name + turn.text) + _TAG_TOKENS


def _start_of(text: str, tokens: float) -> str:
    text = text[: max(int(tokens), 0) * 4]
    while text and count_tokens(text) + 2 > tokens:
        text = text[: len(text) * 9 // 10]
    return f"{text}…" if text else ""
