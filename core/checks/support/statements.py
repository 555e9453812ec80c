"""The sentences of a draft that need a source."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from functools import lru_cache

from core.checks.draft import Draft
from core.checks.reading.assertions import Sentence, assertions
from core.review.claims import Claim, located
from core.text.caching import remembered

_MOST_STATEMENTS = 400
_SOURCES = (
    r"(?:sources?|documents?|docs|documentation|passages?|articles?|context|information|text)"
)
_SAYS = (
    r"(?:say|mention|cover|contain|specif|provid|includ|state|give|list|address|discuss|offer"
    r"|explain|describ|indicat|answer|detail|relate|relevant)"
)
_NOT = r"(?:\bnot|n['’]t|\bcannot|\bunable to)"
_ADMITS_A_GAP = re.compile(
    rf"\b{_SOURCES}\b[^.;,]{{0,40}}{_NOT} (?:\w+ ){{0,2}}{_SAYS}"
    rf"|{_NOT} (?:\w+ )?(?:mentioned|specified|stated|documented)\b"
    rf"|{_NOT} (?:\w+ ){{1,2}}(?:in|by|from) (?:\w+ ){{1,2}}{_SOURCES}\b"
    rf"|\b(?:none of the|neither|nothing in the) (?:\w+ )?{_SOURCES}"
    r"|\bno (?:\w+ )?(?:information|mention|details?)\b|\bunable to answer"
    rf"|{_NOT} {_SAYS}\w* (?:\w+ ){{0,2}}(?:information|details|instructions)\b"
    rf"|\b(?:I|we)(?:['’]m| am| do| can| ca| could| was| are)? ?{_NOT} (?:\w+ ){{0,2}}"
    r"(?:know|find|see|sure|tell|say|answer|confirm|determine|information|details)\b"
    r"|\bkeine (?:Angaben?|Informationen)|\b(?:Quellen|Dokumente\w*)\b[^.]{0,60}\bnichts?\b"
    r"|(?:没有|未)(?:提到|提及|说明|找到|相关)|不知道|无法(?:回答|确定)",
    re.I,
)
_COURTESY = re.compile(
    r"^\W*(?:dear|sincerely|cheers|regards|(?:best|kind|warm) (?:regards|wishes)|good luck|enjoy"
    r"|have a (?:\w+ ){1,2}(?:day|week|weekend)|sehr geehrte|liebe|mit freundlichen|viele grüße)\b"
    r"|\b(?:thanks|thank you|sorry|apologi[sz]e|apologies|appreciate|hope|hesitate|feel free"
    r"|let (?:me|us) know|(?:happy|glad|here|pleased) to (?:help|assist|hear)|look forward"
    r"|(?:I|we) (?:\w+ )?understand|(?:further|other|more|any) (?:questions|help|assistance)"
    r"|frustrat\w+|annoying|inconvenience|patience|(?:value|valued) (?:your?|customer)"
    r"|anything else|reach(?:ing)? out|(?:get|getting) (?:back to|in touch)"
    r"|danke?|leid|entschuldig\w+|weiteren? Fragen|merci|désolée?s?|gracias|lamentamos)\b"
    r"|^\W*(?:hi|hello|hey|hallo|good \w+|guten \w+)\b[^,.!]{0,40}"
    r"|谢谢|感谢|抱歉|您好|如有|如果您还有|祝您",
    re.I,
)
_TURN = re.compile(
    r"[,;—] ?(?:(?:but|however|aber)\b|(?:and |so )?(?=(?:I|we|you|your|our)\b))|但是?", re.I
)
_LIST_OF_SOURCES = re.compile(r"^[ \t>*-]*\[\d{1,3}\]:? ", re.M)
_DONE = r"(?:\w+e[dn]|sent|made|put|(?:re)?set|paid)\b"
_OWN_DEED = re.compile(
    rf"(?:(?:I|We)(?:['’]ve| have)?(?: also| just| now| already)* (?!need|open){_DONE}"
    rf"|Your (?:\w+ ){{1,2}}#\w+)"
    rf".*?(?:$|[;:] |, (?:where|which) | (?:and(?! {_DONE})|but|so|that|as|because|since) )"
)
_TITLE = re.compile(r" *(?:[A-Z][\w'’-]* *){1,6}")


@remembered(256)
def statements(text: str) -> tuple[Sentence, ...]:
    """Its assertions, but for those that admit that the sources are silent."""
    listed = {entry.end() for entry in _LIST_OF_SOURCES.finditer(text)}
    found = []
    for sentence in assertions(text)[:_MOST_STATEMENTS]:
        words_start = sentence.end - len(sentence.text.lstrip(" :"))
        is_entry = words_start in listed and not sentence.text.rstrip().endswith(".")
        if not is_entry and (rest := _after(_ADMITS_A_GAP, sentence)):
            found.append(rest)
    return tuple(found)


@lru_cache(maxsize=2)
def with_receipt(draft: Draft) -> Mapping[Sentence, Claim]:
    """The statements for which the reviewer gave an entry."""
    given = [(span, c) for span, c in located(draft.claims, draft.text) if c.status != "unbacked"]
    found = {}
    for statement in statements(draft.text) if given else ():
        index = bisect_right(given, statement.start, key=lambda entry: entry[0][0]) - 1
        if index >= 0 and statement.start < given[index][0][1]:
            found[statement] = given[index][1]
    return found


def without_receipt(draft: Draft) -> list[Sentence]:
    """The statements without a receipt: only these are looked for in the sources by their words."""
    taken = with_receipt(draft)
    left = [statement for statement in statements(draft.text) if statement not in taken]
    return list(filter(None, map(without_own_deed, left))) if draft.by_person else left


def without_courtesy(sentence: Sentence) -> Sentence | None:
    """What is left of "Sorry, but…". None for a greeting, an apology or a closing."""
    return _after(_COURTESY, sentence)


def without_own_deed(sentence: Sentence) -> Sentence | None:
    """What is left of a person's "I've refunded the $19, and…", where no reviewer can tell."""
    deed = _OWN_DEED.match(sentence.text)
    rest = sentence.text[deed.end() :] if deed else sentence.text
    return Sentence(sentence.end - len(rest), rest) if rest else None


def is_heading(sentence: Sentence, text: str) -> bool:
    """Whether it is a heading, lead-in or signature: a few words alone, without a full stop."""
    before = text[max(0, sentence.start - 2) : sentence.start]
    if before == "# " or sentence.text.rstrip().endswith((":", "：")):
        return True
    is_alone = "\n" in text and (not before or before.endswith("\n"))
    return is_alone and bool(_TITLE.fullmatch(sentence.text))


def quoted(sentence: Sentence, text: str) -> str:
    """The sentence as the draft has it."""
    return text[sentence.start : sentence.end]


def _after(pattern: re.Pattern[str], sentence: Sentence) -> Sentence | None:
    while match := pattern.search(sentence.text):
        if not (turn := _TURN.search(sentence.text, match.end())):
            return None
        rest = sentence.text[turn.end() :].lstrip(" ,，")
        sentence = Sentence(sentence.end - len(rest), rest)
    return sentence
