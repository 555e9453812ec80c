import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.knowledge.terms import prefix, terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What's the customer's refunded plan?", "custom refund plan"),
        ("ERR_TLS_4012", "err_tls_4012 err tls 4012"),
        ("err-tls-4012.", "err_tls_4012 err tls 4012"),
        ("maxRetries", "maxretri max retri"),
        ("ＶＰＮ café", "vpn cafe"),
        ("Straße", "strass"),
        ("申请VPN", "申 申请 vpn"),
        ("हिन्दी", "हिन्दी"),
        ("re\u00adfund", "refund"),
        ("?! -- ...", ""),
    ],
)
def test_terms(text, expected):
    assert terms(text) == expected.split()


@given(st.text(st.characters() | st.sampled_from(string.punctuation + "＂＇＊＼ ")))
def test_no_term_can_be_taken_for_a_databases_syntax(text):
    for term in terms(text):
        assert term.split() == [term]
        assert not set(term) & set(string.punctuation.replace("_", "") + "\0")
        assert len(term.encode()) <= 256


@given(st.text(), st.text())
def test_a_text_has_the_terms_of_its_parts(first, second):
    assert terms(f"{first} {second}") == terms(first) + terms(second)


def test_only_long_words_have_a_prefix():
    assert [prefix(t) for t in ("rechnung", "plan", "err_tls", "401234")] == [
        "rechn*",
        "plan",
        "err_tls",
        "401234",
    ]
