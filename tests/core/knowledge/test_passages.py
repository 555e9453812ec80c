import re

from hypothesis import given
from hypothesis import strategies as st

from core.knowledge.passages import Code, Heading, Place, Prose, Row, cut

texts = st.lists(
    st.sampled_from(["word", "x" * 70, " ", ". ", ", ", "\n", "退款", "。", "e\u0301", "कि"]),
    max_size=150,
).map("".join)
sizes = st.integers(50, 300)


def squeezed(text):
    return "".join(text.split())


@given(st.lists(texts, max_size=6), sizes)
def test_prose_keeps_every_character_in_order_in_passages_near_the_size(paragraphs, size):
    passages = list(cut(map(Prose, paragraphs), size=size))
    assert squeezed("".join(p.text for p in passages)) == squeezed("".join(paragraphs))
    assert all(p.text.strip() and len(p.text) <= 1.5 * size for p in passages)


@given(texts, sizes)
def test_each_part_of_long_code_is_fenced(code, size):
    text = "\n\n".join(p.text for p in cut([Code(code, "sh")], size=size))
    assert squeezed("".join(re.findall(r"(?s)```sh\n(.*?)\n```", text))) == squeezed(code)


@given(texts.filter(str.strip), sizes)
def test_each_part_of_a_long_row_has_its_key_and_column_name(note, size):
    passages = list(cut([Row(("Id", "Note"), ("7", note), 12)], size=size))
    assert all(p.text.startswith("Id: 7 | Note: ") and p.place == "row 12" for p in passages)
    rest = re.sub(r"Id: 7|\| Note:", "", "".join(p.text for p in passages))
    assert squeezed(rest) == squeezed(note)


@given(st.lists(st.tuples(st.integers(1, 6), st.booleans()), min_size=1, max_size=12))
def test_no_heading_is_lost_and_text_stands_under_its_own(sections):
    blocks = []
    for n, (level, has_text) in enumerate(sections):
        blocks += [Heading(level, f"h{n}"), Prose(f"h{n}" * has_text)]
    passages = list(cut(blocks))
    assert {h for p in passages for h in p.headings} == {f"h{n}" for n in range(len(sections))}
    for passage in passages:
        levels = [sections[int(heading[1:])][0] for heading in passage.headings]
        assert levels == sorted(set(levels))
        assert passage.text == passage.headings[-1]


def test_a_section_runs_on_across_pages_and_a_passage_does_not():
    blocks = [Place("page 1", "page=1"), Heading(2, "Fees"), Prose("One")]
    blocks += [Place("page 2", "page=2"), Prose("Two")]
    assert [(p.text, p.headings, p.place, p.fragment) for p in cut(blocks)] == [
        ("One", ("Fees",), "page 1", "page=1"),
        ("Two", ("Fees",), "page 2", "page=2"),
    ]


def test_long_text_is_cut_at_the_end_of_a_sentence():
    for sentence in ("Plans cost 9.50, or more. ", "年度计划可以退款，月度不可以。"):
        assert {p.text[-1] for p in cut([Prose(sentence * 200)])} == {sentence.strip()[-1]}


def test_an_introduction_stays_with_its_code():
    _, second = cut([Prose("word " * 170), Prose("Run this:"), Code("make " * 60)])
    assert second.text.startswith("Run this:\n\n```\nmake")
