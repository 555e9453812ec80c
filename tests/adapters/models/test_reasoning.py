import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.models.completion import Completion
from adapters.models.faults import Fault, read_fault
from adapters.models.reasoning import visible
from core.model import Reply
from tests.adapters.models.asking import request

FIELDS = "choices delta message content error code usage finish_reason detail text type".split()  # noqa: SIM905
ANY_JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS), inner),
    max_leaves=8,
)


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        (" <THINK>a</THINK> Yes", "Yes"),
        ("<thought>a</thought>Yes", "Yes"),
        ("<think>a ``` b</think>Yes", "Yes"),
        ("One.\n<think>a</think>\nTwo.", "One.\nTwo."),
        ("<think>never closed", ""),
        ("a\n</think>\nYes", "Yes"),
        ("a\n</think>Yes", "Yes"),
        ("Say yes</think>yes", "yes"),
        ("Say yes. </think> yes", "yes"),
        ("Say yes </think> Yes", "Yes"),
        ('Say "yes"</think>Yes', "Yes"),
        ("<|channel|>final<|message|>Yes", "Yes"),
        ("analysisWe never finish", ""),
        ('a</think>{"decision": "pass"}', '{"decision": "pass"}'),
    ],
)
def test_reasoning_is_taken_out(reply, shown):
    assert visible(reply) == shown


@pytest.mark.parametrize(
    "reply",
    [
        "Use `<think>` and `</think>`.",
        "```\n<think>a</think>\n```",
        "The <think> tag opens it.",
        "The </think> tag ends it.",
        'It ends with "</think>", as a rule.',
        "Mistral opens it with [THINK], and gpt-oss with `<|channel|>analysis`.",
        "analysis of variance compares means.",
        "<answer>42</answer>",
        "1 < 2 and <b>bold</b> <",
    ],
)
def test_an_answer_about_tags_is_left_alone(reply):
    assert visible(reply) == reply


@given(st.text("xy <>/`\n"), st.text("ab \n"))
def test_no_prefix_of_a_stream_shows_reasoning(thought, answer):
    reply = f"\n<think>{thought}</think>{answer}"
    for end in range(len(reply) + 1):
        assert answer.strip().startswith(visible(reply[:end], finished=False))
    assert visible(reply) == answer.strip()


@given(ANY_JSON)
def test_any_json_from_a_server_is_a_reply_or_a_fault(payload):
    completion = Completion(request(), model="m", on_text=None)
    for shape in (
        payload,
        {"choices": [payload]},
        {"choices": [{"message": {"content": payload}}]},
    ):
        completion.add(shape)
    assert isinstance(completion.result(), Reply | Fault)
    assert read_fault(payload, status=503).transient


@pytest.mark.parametrize(
    "answer",
    [
        "Use this prompt:\n\n<reasoning>\nStep by step\n</reasoning>\n\nThen send it.",
        "The export has these elements:\n<reasoning>\n<score>",
        "There are two steps.\n[Think] Read the ticket.\n[Act] Reply.",
        "Put it between <reasoning> and </reasoning> tags.",
        "Put it between <think> and </think> tags.",
    ],
)
def test_an_answer_that_shows_such_marks_loses_nothing(answer):
    assert visible(answer) == answer
    assert visible(f"<reasoning>Hm</reasoning><reasoning>Yes</reasoning>{answer}") == answer
