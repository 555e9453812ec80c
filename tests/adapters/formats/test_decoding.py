import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.formats.content import UnreadableError
from adapters.formats.decoding import Decoded, decode

lines = st.lists(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"])), max_size=5)


@given(
    lines,
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_unicode_reads_the_same_however_it_was_saved(lines, encoding, ending):
    decoded = decode(ending.join(lines).encode(encoding))
    assert decoded.text == unicodedata.normalize("NFC", "\n".join(lines))
    assert decoded.warnings == ()


@given(st.binary())
def test_any_bytes_are_storable_text_or_are_called_binary(data):
    try:
        text = decode(data).text
    except UnreadableError:
        return
    assert not {0, 13} & set(text.encode())


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Café: 9 €", "cp1252"),
        ("Zwrot pieniędzy następuje w ciągu miesiąca, łącznie", "cp1250"),
        ("Возврат средств возможен в течение тридцати дней после покупки.", "cp1251"),
        ("年間プランは購入から三十日以内であれば返金できます。", "cp932"),
        ("年度计划可以在购买后三十天内退款，月度计划不能退款。", "gb18030"),
        ("Refunds take 30 days", "utf-16-le"),
        ("Refunds take 30 days", "utf-16-be"),
    ],
)
def test_an_unmarked_encoding_is_found_and_the_guess_is_told(text, encoding):
    decoded = decode(text.encode(encoding))
    assert decoded.text == text
    assert encoding in decoded.warnings[0]


def test_a_mac_file_loads_and_the_guess_is_told():
    decoded = decode("Die Gebühr für größere Pläne".encode("mac_roman"))
    assert decoded.text.startswith("Die Geb")
    assert "guessed" in decoded.warnings[0]


def test_one_stray_byte_at_the_end_does_not_spoil_utf8():
    decoded = decode("Größe für ".encode() + b"caf\xe9")
    assert decoded.text == "Größe für caf\ufffd"
    assert decoded.warnings == ("damaged utf-8; some characters are lost",)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_declaration_holds_unless_the_file_is_utf8(encoding):
    text = '<meta charset="iso-8859-1">Café: 9 €'
    assert decode(text.encode(encoding)) == Decoded(text)


@pytest.mark.parametrize("text", ["MZ,Mozambique", "\x1b[31mERROR\x1b[0m", "a +AGEAYg- b"])
def test_ascii_that_resembles_another_format_is_text(text):
    assert decode(text.encode()) == Decoded(text)
