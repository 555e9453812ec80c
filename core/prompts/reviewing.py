"""The reviewer's prompts."""

from collections.abc import Sequence
from typing import Any

from core.case import Case
from core.finding import Finding
from core.model import Request
from core.prompts import frame
from core.prompts.frame import object_of, one_of, text_of
from core.review.marks import neutralised, numbered
from core.text.sentences import sentences

_JUDGE_TRANSFORM = "Judge only whether it does what was asked and is faithful to the given text."
_JUDGE_BY_SOURCES = (
    "Every claim must come from the sources. Where they disagree, the draft must say so."
)
_JUDGE_BY_REFERENCE = (
    "A claim that the sources contradict is a fault. One that they don't mention is none."
)
_WEIGH = "Automatic checks raised these points, which may be false alarms. Weigh each:"
_REVIEW_SHAPE = (
    'Reply with JSON only: {"decision": "pass" or "revise", "feedback": "your reason, briefly", '
    '"findings": [{"quote": "exact words from the draft", "problem": "what is wrong"}]}. '
    "List only real faults, and none if it passes."
)
_ENTRIES = """Each sentence of the sources has a mark before it. Give each numbered sentence of \
the draft one entry:
- The marks of the fewest sentences that bear out all that it claims, each of its \
figures, dates, links and names included. Other words, another language, a fair summary, and a \
plain inference or calculation are all fine.
- "none" if it needs no source: {exempt}.
- {{"problem":"…","by":"marks"}} if it contradicts the sources or they don't support it. Say \
what is wrong in eight words or so, and give the marks that show it, if any do. People see those \
sentences beside your words, so don't repeat them."""
_ENTRIES_BY_REFERENCE = """The draft was written from general knowledge, and the sources are \
parts of articles that were looked up to check it. Each of their sentences has a mark before it. \
Give each numbered sentence of the draft one entry:
- The marks of the fewest sentences that bear out all that it claims, each of its figures, dates \
and names included. Other words, another language and a plain inference are all fine.
- "none" if it states no fact.
- "unknown" if the sources don't settle it. That is no fault.
- {"problem":"…","by":"marks"} if they contradict it. Say what is wrong in eight words or so. If \
they are silent but you know for certain that it is false, give "by":"known".

Compare closely: look for a date, figure or name that is attached to the wrong thing. Decide \
"revise" if a sentence has a problem or the whole breaks your rules above."""
_NEEDS_NO_SOURCE = (
    "a greeting, a lead-in, a question, what the asker said of themselves, or that the sources "
    "don't cover something"
)
_OWN_FACTS = (
    "a greeting, a lead-in, a question, or the sender's own facts about this one case, such as "
    "what they did, charged or will do next. A general policy, price or feature always needs one"
)
_FOLLOWS_UP = (
    "The question follows the assistant's last answer. If it asks to change that answer, the draft "
    "is the changed one: judge whether it does what was asked, and keeps the facts and conditions "
    "that still matter. A length or language that was asked for overrules your rules."
)
_IS_DISPUTED = (
    "The asker says that an answer of the assistant's is wrong, which is no evidence. The draft "
    "must uphold or correct it by the sources. What it says of that answer needs no source."
)
_LEFT_OPEN = (
    "The documents don't answer the following, and the asker is told so apart from the draft. It "
    "is no fault to leave them out, or to promise to come back on them:"
)
_LEAVE_OWN_FACTS = " What the sender says of this one case, such as what they did, is no fault."
_LOOK_FOR = (
    "A faulty sentence often uses the sources' own words, so compare closely. Look for a condition "
    "or limit that was dropped, a fact or figure attached to the wrong thing, and advice that a "
    "source says was withdrawn or replaced. If two sources disagree and the draft gives only one "
    "side, that is a problem: say that they disagree, and give both marks. "
    'Decide "revise" if a sentence has a problem or the whole breaks your rules above. A detail '
    "that was left out is no fault, if the question is answered as far as the sources allow."
)
_RECEIPTS_SHAPE = (
    'Reply with JSON only, as compact as this: {"sentences":{"1":"2.3 4.1-3","2":"none","3":'
    '{"problem":"…","by":"1.1"}},"decision":"pass" or "revise","feedback":"…"}. '
    "The feedback is your verdict in six words or so. People read it and the problems, so "
    "write both in the draft's language, without marks or numbers of sentences and sources."
)

_DISAGREE = (
    ' If two sources contradict each other on the question, add their marks as "disagree":'
    '["1.2 3.1"], also if the draft says so.'
)
_REVIEW_TOKENS = 600
_ENTRY_TOKENS = 16
_FIGURE_TOKENS = 80


def review(
    case: Case, draft: str, findings: Sequence[Finding], *, settled: Sequence[int], again: bool
) -> Request:
    """`settled` has the numbers of the sentences that keep their receipts from the last review."""
    doubts = [f"{_WEIGH}\n{frame.listed(findings)}"] if findings else []
    retry = ["Your last reply could not be read. Keep it short, and in this exact form."] * again
    if case.asks_receipts:
        return _review_with_receipts(case, draft, settled, [*doubts, *retry])
    if case.transforms:
        rules = _JUDGE_TRANSFORM
    else:
        by_sources = _JUDGE_BY_SOURCES if case.sources else ""
        by_sources = _JUDGE_BY_REFERENCE if case.by_reference else by_sources
        rules = f"{case.mode.reviewer} {by_sources}".strip() + frame.rank(case)
        rules += _LEAVE_OWN_FACTS if case.by_person else ""
    remarks = [*_background(case), *doubts, *retry]
    parts = [rules, frame.question(case), frame.draft_part(draft), *remarks, _REVIEW_SHAPE]
    return frame.request("reviewer", case, parts, _REVIEW_TOKENS, _verdict(small=case.is_small))


def _review_with_receipts(
    case: Case, draft: str, settled: Sequence[int], remarks: Sequence[str]
) -> Request:
    wanted = [n for n in range(1, len(sentences(draft)) + 1) if n not in settled]
    most = max(case.draft_tokens, _REVIEW_TOKENS)
    tokens = min(_REVIEW_TOKENS + _ENTRY_TOKENS * len(wanted), most)
    # A reply that breaks off is of no use, so the end of a very long text goes without receipts.
    asked = wanted[: (tokens - _REVIEW_TOKENS // 3) // _ENTRY_TOKENS]
    may_disagree = len({s.document for s in case.sources if s.kind == "document"}) > 1
    parts = [
        case.mode.reviewer + frame.rank(case),
        neutralised(frame.question(case)),
        frame.draft_part(numbered(draft)),
        *([_ENTRIES_BY_REFERENCE] if case.by_reference else [_entries(case), _LOOK_FOR]),
        *map(neutralised, _background(case)),
        *_scope(asked, is_revised=bool(settled), is_all=asked == wanted),
        *map(neutralised, remarks),
        _RECEIPTS_SHAPE + _DISAGREE * may_disagree,
    ]
    return frame.request("reviewer", case, parts, tokens, _receipts(may_disagree), with_marks=True)


def _entries(case: Case) -> str:
    exempt = _OWN_FACTS if case.by_person else _NEEDS_NO_SOURCE
    exempt += ", or what the team says of itself" if case.about else ""
    if not case.mode.searches:
        exempt += ", or an analogy, example or plot that is plainly made up"
    return _ENTRIES.format(exempt=exempt)


def _background(case: Case) -> list[str]:
    """What the reviewer must know of the conversation, and of what the writer made of it."""
    if case.is_small:
        return []
    follows = [_IS_DISPUTED if case.disputed else _FOLLOWS_UP] if case.question.earlier else []
    left_open = "\n".join([_LEFT_OPEN, *(f"- {frame.quoted(part)}" for part in case.unanswered)])
    return [*follows, left_open] if case.unanswered else follows


def _scope(asked: Sequence[int], *, is_revised: bool, is_all: bool) -> list[str]:
    if not is_all:
        return [f"Give entries only as far as sentence {asked[-1]}."]
    if not is_revised:
        return []
    which = f"Give entries only for: {', '.join(map(str, asked))}." if asked else "Give no entries."
    return [
        f"This is a revision. {which} The other sentences were found sound before, and need one "
        "only if the revision has made them wrong. Judge the whole as usual."
    ]


def _receipts(may_disagree: bool) -> dict[str, Any]:
    """Open in its keys, so that one small schema serves a draft of any length."""
    entry = {"anyOf": [text_of(200), object_of(problem=text_of(300), by=text_of(200))]}
    return object_of(
        sentences={"type": "object", "additionalProperties": entry},
        decision=one_of("pass", "revise"),
        feedback=text_of(600),
        **({"disagree": {"type": "array", "items": text_of(40)}} if may_disagree else {}),
    )


def _verdict(*, small: bool) -> dict[str, Any]:
    """A small model's pass is one word: what it would add takes seconds, and is mostly noise."""
    sentence = 100 if small else 300
    reasoned = object_of(
        decision=one_of("revise") if small else one_of("pass", "revise"),
        feedback=text_of(2 * sentence),
        findings={
            "type": "array",
            "maxItems": 2 if small else 4,
            "items": object_of(quote=text_of(sentence), problem=text_of(sentence)),
        },
    )
    return {"anyOf": [object_of(decision=one_of("pass")), reasoned]} if small else reasoned


def ask_figure(case: Case, statement: str) -> Request:
    """`statement` has one figure replaced by ____, and any other by an ellipsis."""
    task = (
        "From your own knowledge, give the number or date that belongs in the blank (____), and "
        'say what it measures. Reply with JSON only: {"value": "…", "measures": "…"}. '
        "Leave the value empty if you don't know."
    )
    schema = object_of(value=text_of(40), measures=text_of(120))
    parts = [task, f"Statement: {frame.quoted(statement)}"]
    return frame.request("reviewer", case, parts, _FIGURE_TOKENS, schema)
