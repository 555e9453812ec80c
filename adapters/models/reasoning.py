"""Takes inline reasoning out of a reply. Servers without a reasoning parser leave it in."""

import re

_NAME = "(?:think|thinking|thought)"
_OPENERS = ("<think>", "<thinking>", "<thought>")
_CODE = r"(?P<code>```.*?(?:```|\Z)|`[^`\n]+`)"
_BLOCK = rf"{_CODE}|<{_NAME}>.*?(?:(?P<closed></{_NAME}>)\s*|\Z)"
_TAG = rf"{_CODE}|<{_NAME}>|(?P<closer>(?<=\n)</think>|</think>(?=[ \t]*(?:[\r\n{{]|\Z)))"
_FLAGS = re.DOTALL | re.IGNORECASE


def unopened_end(text: str) -> int:
    """Where reasoning ends that the chat template opened in the prompt, or else 0."""
    if "</" in text:
        for tag in re.finditer(_TAG, text, _FLAGS):
            if not tag["code"]:
                return tag.end() if tag["closer"] else 0
    return 0


def visible(text: str, *, finished: bool = True) -> str:
    """The reply without its reasoning. A tag that is quoted as code stays."""
    if "<" not in text:
        return text.strip()
    text = text[unopened_end(text) :]

    def keep(match: re.Match[str]) -> str:
        in_a_sentence = text[: match.start()].rpartition("\n")[2].strip()
        only_mentioned = finished and in_a_sentence and not match["closed"]
        return match[0] if match["code"] or only_mentioned else ""

    shown = re.sub(_BLOCK, keep, text, flags=_FLAGS)
    if not finished:
        before, bracket, rest = shown.rpartition("<")
        if bracket and any(tag.startswith(bracket + rest.lower()) for tag in _OPENERS):
            shown = before
    return shown.strip()
