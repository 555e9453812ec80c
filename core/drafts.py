"""Parse the replies of the writer and the reviser, tolerating loose formats."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from core.knowledge.source import Source
from core.model import Reply
from core.replies import json_objects, repaired
from core.text.citations import citations
from core.text.editing import replace, without_citations
from core.text.sentences import sentence_texts, sentences, without_code

_WRAPPED = re.compile(r"<(?P<tag>draft|source)>(?P<text>.*?)(?:</(?P=tag)>)?", re.DOTALL)
_STRAY_TAG = re.compile(r"^</?history>$\n*", re.MULTILINE)
_FRAME_LINE = re.compile(
    r"^(?:</?(?:draft|source)>|(?:\d+\. )?\[\d+\] (?P<name>.*\S)) *$\n?", re.MULTILINE
)
_FENCED = re.compile(r"```(?:json|markdown|md|text)?[ \t]*\n(?P<text>(?:(?!```).)*)```", re.DOTALL)
_NUMBERED = re.compile(r"^Sentence (\d+):[ \t]*(.*)$", re.IGNORECASE | re.MULTILINE)
_REMOVED = re.compile(r"[\W_]*+(?:removed?|deleted?|omit(?:ted)?)?[\W_]*+", re.IGNORECASE)
_OUR_PLACEHOLDER = re.compile(r"\W*corrected sentence(?: \d+)?\W*", re.IGNORECASE)
_OTHER_CITATION = re.compile(
    r"(?P<foreign> ?【\d+:\d+†[^】\n]{0,80}】)"  # counts a file search's hits, not our sources
    r"|[【［〔](?P<wide>\d{1,3}(?:[,，、] ?\d{1,3})*)(?:†[^】］〕\n]{0,80})?[】］〕]"
    r"|\[(?:(?i:source) ?|\^|(?=\d+†))(?P<plain>\d{1,3})(?:†[^\]\n]{0,80})?\](?![(:])"
)
_CLOSING_FENCE = re.compile(r"\s*\n[ \t>]*(?:`{3,}|~{3,})[ \t]*$", re.MULTILINE)
_LITERAL = re.compile(r"https?://[\w./-]*\w|[\w.+-]{1,64}@[\w.-]*\w|\d+")
_LONGEST_UNREVIEWED = 400
_KEYS_OF_A_DRAFT = ("draft", "answer", "text", "revised", "revision", "revised_draft")

_EVIDENCE = r"(?:\w+ )?(?:sources?|documents?|documentation|passages|context)(?: provided| above)?"
_NO_ANSWER = re.compile(
    r"\W*+(?:(?:i['’]m |i am )?sorry|unfortunately|i['’]m afraid)?[, ]*(?:but )?"
    rf"(?:the {_EVIDENCE} do(?:es)?(?:n['’]t| not) "
    r"(?:say|mention|cover|contain|specify|provide|hold|state|include|answer)"
    rf"|(?:there is |i (?:have|found) )?no (?:information|mention)(?=.* the {_EVIDENCE})"
    r"|i do(?:n['’]t| not) (?:know|have (?:that|any|enough) information)"
    r"|i (?:can['’]?t|cannot|could(?:n['’]t| not)) (?:help|assist|answer|find))"
    r"(?!.*(?:\b(?:but|however|although|only|though)\b|[;:]))",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"\W*(?:(?:i['’]m |i am )?sorry\W*$|please (?:contact|ask|check|refer|reach)\b(?!.*[\d@/]))",
    re.IGNORECASE,
)


def read_draft(reply: Reply) -> str:
    """The reply's text, without our prompts' tags, which some models wrap their words in."""
    text = reply.text if "```" in reply.text else _STRAY_TAG.sub("", reply.text)
    wrapped = _WRAPPED.fullmatch(text := text.strip())
    return wrapped["text"].strip() if wrapped else text


def without_our_frame(text: str, sources: Sequence[Source]) -> str:
    """Without the lines that open and close the prompt's sources, copied or imitated."""
    names = {source.name for source in sources}
    titles = tuple(f"{source.title} › " for source in sources if source.title)

    def is_ours(name: str | None) -> bool:
        if name is None or name in names:
            return True
        return name.startswith(titles) and not re.search(r"[.,:!?]", name.partition("›")[2])

    lines = _FRAME_LINE.finditer(without_code(text))
    ours = {line.span(): "" for line in lines if is_ours(line["name"])}
    return replace(text, ours).strip() or text


def with_plain_citations(text: str) -> str:
    """`[1]` for the marks that some models are trained to write, such as `【1†L1-L2】`."""
    marks = {}
    for mark in _OTHER_CITATION.finditer(without_code(text)):
        if mark["foreign"]:
            marks[mark.span()] = ""
            continue
        numbers = re.findall(r"\d+", mark["wide"] or mark["plain"])
        # Right behind a Latin word, `[1]` could be read as an index.
        gap = " " if re.match(r"\w", text[mark.start() - 1 : mark.start()], re.ASCII) else ""
        marks[mark.span()] = gap + "".join(f"[{number}]" for number in numbers)
    return replace(text, marks)


def whole_sentences(cut_off: str) -> str:
    """A text that ran into its length limit, up to its last whole sentence, if it has one."""
    for start, end in reversed(sentences(cut_off)[:-1]):
        line = cut_off[:start].rpartition("\n")[2]
        is_title = line.startswith("#") or re.fullmatch(r"\*\*[^*]+\*\*", cut_off[start:end])
        if not is_title and not cut_off[start:end].rstrip("*").endswith((":", "：")):
            is_code = without_code(cut_off)[start] == "\n"
            fence = _CLOSING_FENCE.match(cut_off, end) if is_code else None
            return cut_off[: fence.end() if fence else end]
    return ""


def gives_no_answer(text: str) -> bool:
    """It says that the sources are silent, or that the model won't help, and nothing else."""
    left = [s for s in sentence_texts(without_citations(text)) if not _COURTESY.match(s)]
    return bool(left) and all(map(_NO_ANSWER.match, left))


def said_to_be_open(draft: str) -> tuple[str, ...]:
    """The sentences of a partial answer which say that the sources are silent."""
    return tuple(filter(_NO_ANSWER.match, sentence_texts(without_citations(draft))))


def is_a_question_back(text: str) -> bool:
    return text.endswith(("?", "？", "؟")) and len(sentences(text)) == 1 and not citations(text)


def questions_in(text: str) -> str:
    """Without the statements around them. A text that has no question mark stays whole."""
    return " ".join(filter(is_a_question_back, sentence_texts(text))) or text


def states_nothing_new(text: str, known: str) -> bool:
    """It is short, and each of its numbers and addresses stands in `known`."""
    held = set(_LITERAL.findall(known))
    return len(text) <= _LONGEST_UNREVIEWED and held.issuperset(_LITERAL.findall(text))


def read_rewrite(reply: Reply, draft: str) -> str:
    """The new draft, or the old one if the reply holds none."""
    text = read_draft(reply)
    if not draft.startswith(("```", "{")):
        text = _unfenced(text)
        if re.match(r'\[\s*["{\]]', text):
            return draft
        if text.startswith("{") and (table := next(json_objects(text), None)) is not None:
            text = next((v for k in _KEYS_OF_A_DRAFT if isinstance(v := table.get(k), str)), "")
    return draft if _REMOVED.fullmatch(text) or gives_no_answer(text) else text.strip()


def read_replacements(reply: Reply, count: int) -> dict[int, str] | None:
    """The new sentences by their index. None if the reply is a whole draft instead."""
    numbers = {str(n): n - 1 for n in range(1, count + 1)}
    text = _unfenced(reply.text.strip()).removeprefix("```json").lstrip()
    is_json = re.match(r"\{\s*[\"'}]", text) is not None
    tables = list(json_objects(text)) or (repaired(text) if is_json and not reply.cut_off else [])
    for table in [*tables, *_other_shapes(text, count)]:
        keyed = {key.removeprefix("sentence").strip(" _"): new for key, new in table.items()}
        found = {numbers[k]: v.strip() for k, v in keyed.items() if k in numbers and type(v) is str}
        if found:
            return {
                index: "" if _REMOVED.fullmatch(new) else new
                for index, new in found.items()
                if not _OUR_PLACEHOLDER.fullmatch(new) and not gives_no_answer(new)
            }
    return {} if is_json and not tables else None


def _other_shapes(text: str, count: int) -> list[dict[str, object]]:
    if _NUMBERED.match(text):
        return [{number: new.strip('"') for number, new in _NUMBERED.findall(text)}]
    with suppress(ValueError, RecursionError):
        if isinstance(items := json.loads(text), list) and len(items) == count:
            return list(json_objects(json.dumps(dict(enumerate(items, 1)))))
    return []


def _unfenced(text: str) -> str:
    return fenced["text"].strip() if (fenced := _FENCED.fullmatch(text)) else text
