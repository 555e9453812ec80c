"""Takes inline reasoning out of a reply. Servers without a reasoning parser leave it in."""

import re

_PAIRS = (
    ("<think>", "</think>"),  # DeepSeek, Qwen, GLM, MiniMax, Phi and most others
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),  # EXAONE, Gemini
    ("<reasoning>", "</reasoning>"),  # gpt-oss on Bedrock
    ("<seed:think>", "</seed:think>"),
    ("<mm:think>", "</mm:think>"),  # MiniMax M3
    ("<longcat_think>", "</longcat_think>"),
    ("<|inner_prefix|>", "<|inner_suffix|>"),  # Apertus
    ("[THINK]", "[/THINK]"),  # Mistral
    ("◁think▷", "◁/think▷"),  # Kimi
    ("<|channel>thought", "<channel|>"),  # Gemma
    ("<|START_THINKING|>", "<|END_THINKING|>"),  # Cohere
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|channel|>analysis", "<|channel|>final<|message|>"),  # gpt-oss
    ("<|channel|>commentary", "<|channel|>final<|message|>"),
)
_WORDED_PAIRS = (
    ("analysis", "assistantfinal"),  # gpt-oss, where the server drops special tokens
    ("Here is my thought process:", "Here is my response:"),  # Granite
    ("Here are my reasoning steps:", "[BEGIN FINAL RESPONSE]"),  # Apriel
)
"""An answer could begin with these words too, so they count only if the second follows."""
_ONLY_FIRST = ("<reasoning>", "[think]")
"""Prompts and data have these too, so once the answer has begun they are part of it."""

_CLOSERS = tuple(closer.lower() for _, closer in _PAIRS)
_OPENERS = tuple(opener.lower() for opener, _ in _PAIRS)
_OPEN = "|".join(map(re.escape, _OPENERS))
_CLOSE = "|".join(map(re.escape, _CLOSERS))
_CODE = r"(?P<code>```.*?(?:```|\Z)|`[^`\n]+`)"
_FLAGS = re.DOTALL | re.IGNORECASE
_FIRST_SIGNS = re.escape("".join({mark[0] for mark in _OPENERS + _CLOSERS}))
_MAY_BE_A_MARK = re.compile(rf"[{_FIRST_SIGNS}]\D")
"""A quick test that spares most replies the slower patterns. It skips citations such as `[1]`."""
_BLOCK = re.compile(rf"{_CODE}|(?:{_OPEN}).*?(?:(?P<closed>{_CLOSE})\s*|\Z)", _FLAGS)
_MARK = re.compile(rf"{_CODE}|{_OPEN}|(?P<closer>{_CLOSE})", _FLAGS)
_HARMONY_HEADER = re.compile(r"^\s*<\|start\|>assistant|(?<=<\|channel\|>final).{1,40}?(?=<\|mes)")
_AROUND_THE_ANSWER = re.compile(
    r"^(?:<answer>|<response>|<\|(?:START_RESPONSE|START_TEXT|begin_of_solution)\|>)"
    r"|(?:</answer>|</response>|<\|(?:END_RESPONSE|END_TEXT|end_of_solution|return|end)\|>"
    r"|\[END FINAL RESPONSE](?:\s*<\|end\|>)?)$"
)


def unopened_end(text: str) -> int:
    """Where reasoning ends that the chat template opened in the prompt, or else 0."""
    if not _MAY_BE_A_MARK.search(text):
        return 0
    for mark in _MARK.finditer(text):
        if not mark["code"]:
            return mark.end() if mark["closer"] and not _is_mentioned(mark, "closer") else 0
    return 0


def visible(text: str, *, finished: bool = True) -> str:
    """The reply without its reasoning. A mark that is quoted as code, or talked about, stays."""
    whole = text = text.strip()
    for opener, closer in _WORDED_PAIRS:
        if text.startswith(opener) and (closer in text or _is_still_reasoning(text, finished)):
            text = text.partition(closer)[2]
    if text == whole and finished and not _MAY_BE_A_MARK.search(text):
        return text
    text = _HARMONY_HEADER.sub("", text)
    text = text[unopened_end(text) :]

    shown = _BLOCK.sub(lambda b: "" if _is_reasoning(b, finished) else b[0], text).strip()
    if shown != whole or shown.startswith("<|"):
        shown = _AROUND_THE_ANSWER.sub("", shown).strip()
    return shown if finished else _without_half_a_mark(shown)


def _is_reasoning(block: re.Match[str], finished: bool) -> bool:
    if block["code"]:
        return False
    before = block.string[: block.start()].lower()
    if not before.strip() or before.rstrip().endswith(_CLOSERS):
        return True
    if block[0].lower().startswith(_ONLY_FIRST):
        return False
    if not before.rpartition("\n")[2].strip():
        return True
    return not (_is_mentioned(block, "closed") if block["closed"] else finished)


def _is_still_reasoning(text: str, finished: bool) -> bool:
    """No sentence begins as gpt-oss does, with its channel's name run into the first word."""
    return not finished or bool(re.match(r"analysis[A-Z]", text))


def _is_mentioned(match: re.Match[str], closer: str) -> bool:
    """Whether that group stands inside a sentence, as in "The </think> tag ends it."."""
    start, end = match.span(closer)
    before, after = match.string[max(start - 2, 0) : start], match.string[end : end + 2]
    return bool(
        re.search(r"[\w,:] $|[\"'“‘(]$", before) and re.match(r" [a-z(]|[.,;:\"'”’)]", after)
    )


def _without_half_a_mark(text: str) -> str:
    for start in range(max(len(text) - max(map(len, _OPENERS)), 0), len(text)):
        if any(opener.startswith(text[start:].lower()) for opener in _OPENERS):
            return text[:start].rstrip()
    return text
