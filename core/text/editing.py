"""Change some words of a draft, and leave the rest byte for byte."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher

from core.finding import Finding
from core.run import Change
from core.text.citations import citation_runs
from core.text.sentences import Span, sentences, without_code

_SHORTEST_COPY = 20
"""In characters. A shorter sentence, such as "No.", may well stand twice."""
_BARE_MARKER = re.compile(r"[ \t>]*(?:[-*+]|\d{1,9}[.)]|#{1,6})?[ \t]*")


def span_of(finding: Finding, draft: str) -> Span | None:
    """Where its words are. None for a finding about the whole draft."""
    if not finding.quote:
        return None
    start = finding.start
    if start is None or not draft.startswith(finding.quote, start):
        start = draft.find(finding.quote)
    return (start, start + len(finding.quote)) if start >= 0 else None


def apply_fixes(draft: str, findings: Iterable[Finding]) -> tuple[str, list[Finding]]:
    """The draft with each known fix, and the other findings, moved to where their words now are."""
    fixes: dict[Span, str] = {}
    others: list[Finding] = []
    for finding in findings:
        span = span_of(finding, draft)
        if span is None or finding.fix is None or any(overlap(span, fixed) for fixed in fixes):
            others.append(finding)
        else:
            fixes[span] = finding.fix
    changed = replace(draft, fixes)
    return changed, [_moved(finding, draft, changed, fixes) for finding in others]


def faulty_sentences(draft: str, findings: Iterable[Finding]) -> dict[Span, list[Finding]]:
    """The findings by the run of sentences that each one touches, in the draft's order."""
    spans = sentences(draft)
    touched = []
    for finding in findings:
        if words := span_of(finding, draft):
            around = [words, *(span for span in spans if overlap(span, words))]
            touched.append(((min(s for s, _ in around), max(e for _, e in around)), finding))
    faulty: dict[Span, list[Finding]] = {}
    for span, finding in sorted(touched, key=lambda pair: pair[0]):
        if faulty and overlap(span, last := next(reversed(faulty))):
            faulty[last[0], max(last[1], span[1])] = [*faulty.pop(last), finding]
        else:
            faulty[span] = [finding]
    return faulty


def replace(draft: str, replacements: Mapping[Span, str]) -> str:
    """Spans must not overlap."""
    pieces, done = [], 0
    for (start, end), text in sorted(replacements.items()):
        pieces += [draft[done:start], text]
        done = end
    return "".join(pieces) + draft[done:]


def replace_sentences(draft: str, replacements: Mapping[Span, str]) -> str:
    """A removed sentence takes its spacing with it, and its list marker if it stood alone."""
    for (start, end), text in sorted(replacements.items(), reverse=True):
        before, after = draft[:start], draft[end:]
        draft = before + text + after if text else _closed_up(before, after)
    return draft.strip()


def fitted(replacement: str, draft: str, span: Span) -> str:
    """Without the draft's other sentences around it, and not running on into the next one."""
    start, end = span
    if "```" in replacement or not any(map(str.isalpha, without_code(draft)[start:end])):
        return replacement
    others = (draft[s:e] for s, e in sentences(draft) if not overlap((s, e), span))
    copies = {_wording(sentence) for sentence in others if len(sentence) >= _SHORTEST_COPY}
    echoes = [(s, e) for s, e in sentences(replacement) if _wording(replacement[s:e]) in copies]
    new = replace_sentences(replacement, dict.fromkeys(echoes, "")) or replacement
    is_followed = draft[end:].partition("\n")[0].strip()
    runs_on = is_followed and without_citations(new)[-1:].isalnum()
    return new + draft[end - 1] if runs_on and draft[end - 1] in ".。" else new


def _wording(sentence: str) -> str:
    return " ".join(without_citations(sentence).casefold().split()).rstrip(".")


def without_citations(text: str) -> str:
    runs = citation_runs(text)
    starts = [0, *(mark.end for mark in runs)]
    kept = (text[start : mark.start].rstrip(" ") for start, mark in zip(starts, runs, strict=False))
    return "".join(kept) + text[starts[-1] :]


def changes(before: str, after: str) -> tuple[Change, ...]:
    """The sentences that differ."""
    old, new = sentences(before), sentences(after)
    matcher = SequenceMatcher(
        a=[before[s:e] for s, e in old], b=[after[s:e] for s, e in new], autojunk=False
    )
    return tuple(
        Change(before=_covered(before, old[i:j]), after=_covered(after, new[k:m]))
        for kind, i, j, k, m in matcher.get_opcodes()
        if kind != "equal"
    )


def _covered(text: str, spans: Sequence[Span]) -> str:
    return text[spans[0][0] : spans[-1][1]] if spans else ""


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _moved(finding: Finding, draft: str, changed: str, fixes: Mapping[Span, str]) -> Finding:
    if not (span := span_of(finding, draft)):
        return finding
    inside = [span, *(fixed for fixed in fixes if overlap(fixed, span))]
    start, end = min(s for s, _ in inside), max(e for _, e in inside)

    def shifted(position: int) -> int:
        return position + sum(len(new) - (e - s) for (s, e), new in fixes.items() if e <= position)

    return finding.but(quote=changed[shifted(start) : shifted(end)], start=shifted(start), fix=None)


def _closed_up(before: str, after: str) -> str:
    after = after.lstrip(" \t")
    if after and not after.startswith("\n"):
        return before + after
    above, newline, line = before.rpartition("\n")
    if not _BARE_MARKER.fullmatch(line):
        return before.rstrip(" \t") + after
    if above.endswith("\n") or not newline:
        return above + newline + after.lstrip("\n")
    return above + after
