import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.slack.blocks import written
from adapters.slack.markup import plain_text, without_address


@pytest.mark.parametrize(
    ("sent", "seen"),
    [
        ("is 1 &lt; 2 &amp;&amp; 3 &gt; 2?", "is 1 < 2 && 3 > 2?"),
        ("&amp;lt; &copy;", "&lt; &copy;"),
        ("ask <@U1> or <@U2|sam> or <@U3>", "ask @Kim or @sam or @U3"),
        ("in <#C1|billing> or <#C2|>", "in #billing or #C2"),
        ("<!here> <!subteam^S1|@oncall>", "@here @oncall"),
        ("<!date^1392734382^{date}|18 February>", "18 February"),
        ("<https://a.test/?x=1&amp;y=2>", "https://a.test/?x=1&y=2"),
        ("<https://a.test|the docs>", "the docs (https://a.test)"),
        ("edit <http://setup.py|setup.py>", "edit setup.py"),
        ("<mailto:a@b.test|a@b.test>", "a@b.test"),
    ],
)
def test_markup_becomes_what_the_person_saw(sent, seen):
    assert plain_text(sent, {"U1": "Kim"}) == seen


@given(st.text(st.sampled_from("<>&;@#!|ampltg U1\n") | st.characters()))
def test_whatever_a_person_types_comes_back_as_typed(typed):
    sent = typed.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert plain_text(sent, {}) == typed.strip()


@pytest.mark.parametrize(
    ("sent", "left"),
    [
        ("<@UB>", ""),
        (" <@UB>: explain: RAG", "explain: RAG"),
        ("thanks, <@UB>!", "thanks!"),
        ("What is RAG? <@UB|redraft>", "What is RAG?"),
        ("What can <@UB> do?", "What can <@UB> do?"),
        ("<@UBB> knows", "<@UBB> knows"),
    ],
)
def test_only_a_mention_that_addresses_us_is_dropped(sent, left):
    assert without_address(sent, "UB") == left


def test_a_forwarded_message_is_read_but_a_link_preview_is_not():
    forwarded = {"text": "We close at five.", "is_msg_unfurl": True, "from_url": "https://a.test"}
    preview = {"text": "Buy now", "from_url": "https://b.test"}
    message = {"text": "Translate this", "attachments": [forwarded, preview]}
    assert written(message) == "Translate this\n\nWe close at five."
