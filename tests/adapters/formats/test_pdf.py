import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from adapters.formats import pdf as reader
from tests.adapters.formats.reading import cause, document, paragraphs, text_of

BODY = "Annual plans can be refunded within thirty days of the"


def at(x, y, text, *, size=10, font="Plain"):
    return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET\n"


def pdf(*pages, trailer=""):
    """Without a table of offsets, which PDFium rebuilds."""
    fonts = "".join(
        f"/{name} <</Type /Font /Subtype /Type1 /BaseFont /{face}>>"
        for name, face in (("Plain", "Helvetica"), ("Bold", "Helvetica-Bold"))
    )
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type /Catalog /Pages 2 0 R>>",
        f"<</Type /Pages /Kids [{kids}] /Count {len(pages)}>>",
    ]
    for content in pages:
        packed = zlib.compress(content.encode()).decode("latin-1")
        objects += [
            f"<</Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents {len(objects) + 2} 0 R"
            f" /Resources <</Font <<{fonts}>>>>>>",
            f"<</Filter /FlateDecode /Length {len(packed)}>>\nstream\n{packed}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R {trailer}>>\n%%EOF".encode("latin-1")


def test_a_passage_keeps_its_page_and_heading_and_a_blank_page_is_told():
    first = at(50, 750, "Billing", size=20) + at(50, 700, "Refunds", font="Bold")
    first += at(50, 688, BODY) + at(50, 676, "purchase.") + at(300, 30, "1")
    read = document("a.pdf", pdf(first, "", at(50, 700, "Ask us.")))
    assert read.title == "Billing"
    assert [(p.text, p.headings, p.place, p.fragment) for p in read.passages] == [
        (f"{BODY} purchase.", ("Refunds",), "page 1", "page=1"),
        ("Ask us.", ("Refunds",), "page 3", "page=3"),
    ]
    assert read.warnings == ("no text on page 2: scanned or blank",)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            [("Plan", "Fee"), ("Pro", "9"), ("Max", "20")],
            ["Plan: Pro | Fee: 9", "Plan: Max | Fee: 20"],
        ),
        ([("Pro", "9"), ("Max", "20"), ("Top", "30")], ["Pro | 9", "Max | 20", "Top | 30"]),
    ],
)
def test_a_tables_cells_stay_apart_and_are_named_if_it_has_a_header(rows, expected):
    page = "".join(
        at(50 + 100 * x, 700 - 14 * y, cell)
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
    )
    assert paragraphs("a.pdf", pdf(page)) == expected


def test_a_footnote_mark_does_not_join_a_figure():
    page = "BT /Plain 10 Tf 50 700 Td (It costs 99) Tj /Plain 6 Tf 4 Ts (1) Tj"
    page += " /Plain 10 Tf 0 Ts ( a year.) Tj ET"
    assert paragraphs("a.pdf", pdf(page)) == ["It costs 99^1 a year."]


@pytest.mark.parametrize(
    ("left", "right", "word"), [("re", "funded", "refunded"), ("self", "service", "self-service")]
)
def test_a_hyphen_at_a_lines_end_goes_only_where_words_are_broken(left, right, word):
    page = at(50, 700, f"{BODY} {left}-") + at(50, 688, f"{right} order.")
    assert paragraphs("a.pdf", pdf(page)) == [f"{BODY} {word} order."]


def test_a_scanned_or_encrypted_file_is_named():
    assert "scanned" in cause("a.pdf", pdf("0 0 99 99 re f"))
    keys = f"/O <{'1' * 64}> /U <{'2' * 64}>"
    lock = f"/ID [<00> <00>] /Encrypt <</Filter /Standard /V 1 /R 2 /P -4 {keys}>>"
    assert "password" in cause("a.pdf", pdf(at(50, 700, BODY), trailer=lock))


@pytest.mark.parametrize("limit", ["MAX_PAGES", "MAX_PDF_STREAM_BYTES", "MAX_TEXT_BYTES"])
def test_a_file_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(reader, limit, 1)
    assert "the limit of" in cause("a.pdf", pdf(at(50, 700, BODY), at(50, 700, BODY)))


def test_files_can_be_read_from_several_threads():
    with ThreadPoolExecutor(4) as pool:
        read = pool.map(lambda n: document("a.pdf", pdf(at(50, 700, f"Order {n}"))), range(20))
        assert [text_of(each) for each in read] == [f"Order {n}" for n in range(20)]
