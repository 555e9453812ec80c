"""The mode's own rules: length, and phrases that must or must not appear."""

import re
from collections.abc import Iterator

from core.checks.draft import Draft
from core.finding import Finding
from core.modes.mode import Rules
from core.text.scripts import KANA_AND_HAN
from core.text.sentences import without_code
from core.text.wording import counted

# Chinese and Japanese put no spaces between words, so each character counts as one.
_WORD = re.compile(rf"\[[\d, ]++\]|([{KANA_AND_HAN}]|[^\W_][^\s{KANA_AND_HAN}]*)")


def applies(draft: Draft) -> bool:
    return draft.rules != Rules()


def find(draft: Draft) -> Iterator[Finding]:
    rules = draft.rules
    count = sum(1 for word in _WORD.findall(draft.text) if word)
    length = f"It has {counted(count, 'word')}"
    if rules.max_words and count > rules.max_words:
        yield _broken("The answer is too long.", f"{length}, and the limit is {rules.max_words:,}.")
    if rules.min_words and count < rules.min_words:
        yield _broken("The answer is too short.", f"{length}, and needs {rules.min_words:,}.")
    for phrase in filter(str.strip, rules.required_phrases):
        if not _pattern(phrase).search(draft.text):
            yield _broken(f'The answer must include "{phrase}".', "The mode's rules require it.")
    prose = without_code(draft.text)
    for phrase in filter(str.strip, rules.forbidden_phrases):
        for use in _pattern(phrase).finditer(prose):
            finding = _broken(f'The answer must not say "{phrase}".', "The mode's rules forbid it.")
            yield finding.but(quote=draft.text[use.start() : use.end()], start=use.start())


def _pattern(phrase: str) -> re.Pattern[str]:
    """Whole words, whatever the case, the spacing or the style of apostrophe."""
    words = r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in phrase.split())
    letter = rf"[^\W_{KANA_AND_HAN}]"
    edge = rf"(?!(?<={letter}){letter})"
    return re.compile(edge + words + edge, re.I)


def _broken(problem: str, evidence: str) -> Finding:
    return Finding(check="rules", quote="", problem=problem, evidence=evidence, grade="error")
