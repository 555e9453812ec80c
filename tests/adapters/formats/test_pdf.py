import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.formats import pdf as reader
from adapters.formats.reading import read_here
from tests.adapters.formats.reading import cause, document, paragraphs, text_of

BODY = "Annual plans can be refunded within thirty days of the"
RIGHT_TO_LEFT = "אבגדהו" + "بعديوم"


def at(x, y, text, *, size=10, font="Plain"):
    return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET\n"


def pdf(*pages, trailer="", notes=""):
    """Without a table of offsets, which PDFium rebuilds."""
    fonts = "".join(
        f"/{name} <</Type /Font /Subtype /Type1 /BaseFont /{face}>>"
        for name, face in (("Plain", "Helvetica"), ("Bold", "Helvetica-Bold"))
    )
    fonts += "/Eastern <</Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding"
    fonts += f" /ToUnicode {3 + 2 * len(pages)} 0 R>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type /Catalog /Pages 2 0 R>>",
        f"<</Type /Pages /Kids [{kids}] /Count {len(pages)}>>",
    ]
    for content in pages:
        packed = zlib.compress(content.encode()).decode("latin-1")
        objects += [
            f"<</Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents {len(objects) + 2} 0 R"
            f" /Annots [{notes}] /Resources <</Font <<{fonts}>>>>>>",
            f"<</Filter /FlateDecode /Length {len(packed)}>>\nstream\n{packed}\nendstream",
        ]
    codes = " ".join(f"<{n:X}> <{ord(letter):04X}>" for n, letter in enumerate(RIGHT_TO_LEFT, 192))
    codes = f"{len(RIGHT_TO_LEFT)} beginbfchar {codes} endbfchar"
    objects.append(f"<</Length {len(codes)}>>\nstream\n{codes}\nendstream")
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


def table(rows, *, ruled=False, top=700):
    """Rows 30 points high, and columns 100 wide. None continues the cell on its left."""
    page = ""
    for y, row in zip(range(top, 0, -30), rows, strict=False):
        for column, cell in enumerate(row):
            font = "Bold" if row == PLANS[0] else "Plain"
            for n, line in enumerate((cell or "").splitlines()):
                page += at(55 + 100 * column, y - 11 * n, line, font=font)
            if ruled and cell is not None:
                width = 100 * (1 + row[column + 1 : column + 2].count(None))
                page += f"{50 + 100 * column} {y - 18} {width} 30 re S\n"
    return page


PLANS = [
    ["Feature", "Basic", "Team"],
    ["Sign-on", "", "Yes"],
    ["Fax", "", ""],
    ["Forum", "Yes", ""],
]
PLANS_READ = ["Feature: Sign-on | Team: Yes", "Feature: Fax", "Feature: Forum | Basic: Yes"]


@pytest.mark.parametrize("ruled", [True, False])
def test_a_value_keeps_its_column_past_blank_cells(ruled):
    assert paragraphs("a.pdf", pdf(table(PLANS, ruled=ruled))) == PLANS_READ


@pytest.mark.parametrize("ruled", [True, False])
def test_a_table_keeps_its_names_overleaf(ruled):
    rest = [["Mail", "", "Yes"], ["Chat", "Yes", ""]]
    read = paragraphs("a.pdf", pdf(table(PLANS, ruled=ruled), table(rest, ruled=ruled)))
    assert read == [*PLANS_READ, "Feature: Mail | Team: Yes", "Feature: Chat | Basic: Yes"]


@pytest.mark.parametrize("ruled", [True, False])
def test_a_cell_of_several_lines_stays_one_cell(ruled):
    page = table([PLANS[0], ["Phone\nsupport", "", "Only on\nweekdays"]], ruled=ruled)
    assert paragraphs("a.pdf", pdf(page)) == ["Feature: Phone support | Team: Only on weekdays"]


def test_a_cell_merged_across_belongs_to_each_column():
    page = table([PLANS[0], ["Mail", "Yes", None]], ruled=True)
    assert paragraphs("a.pdf", pdf(page)) == ["Feature: Mail | Basic: Yes | Team: Yes"]


def test_a_table_whose_cells_do_not_line_up_is_told():
    read = document("a.pdf", pdf(table(PLANS[:2]) + at(55, 640, "Mail") + at(210, 640, "Yes")))
    assert "unclear" in read.warnings[0]


@pytest.mark.parametrize(
    ("drawing", "notes", "expected"),
    [
        ("67 703 m 86 703 l S", "", "Pay ~~$59~~ $49"),
        ("67 702.5 19 0.8 re f", "", "Pay ~~$59~~ $49"),
        ("q 2 0 0 2 0 0 cm 34 351.5 m 43 351.5 l S Q", "", "Pay ~~$59~~ $49"),
        (
            "",
            "<</Subtype /StrikeOut /QuadPoints [69 708 86 708 69 698 86 698]>>",
            "Pay ~~$59~~ $49",
        ),
        ("67 699 m 86 699 l S", "", "Pay $59 $49"),
    ],
)
def test_a_line_through_text_strikes_it_and_one_under_it_does_not(drawing, notes, expected):
    assert paragraphs("a.pdf", pdf(at(50, 700, "Pay $59 $49") + drawing, notes=notes)) == [expected]


@pytest.mark.parametrize(
    ("drawing", "notes", "said"),
    [
        ("30 703 m 33 699 l 39 708 l S", "", "may be ticks"),
        ("", "<</Subtype /Widget /Rect [0 0 9 9]>>", "form fields"),
    ],
)
def test_what_a_page_shows_besides_its_text_is_told(drawing, notes, said):
    [warning] = document("a.pdf", pdf(at(50, 700, "Signed") + drawing, notes=notes)).warnings
    assert said in warning


@pytest.mark.parametrize(
    ("from_the_left", "expected"),
    [
        ("موي 14 دعب", "بعد 14 يوم"),
        (".והד My App גבא", "אבג My App דהו."),
        ("See the גבא now", "See the אבג now"),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_right_to_left_text_is_in_order_however_it_was_drawn(from_the_left, expected, step):
    codes = [192 + RIGHT_TO_LEFT.find(c) if c in RIGHT_TO_LEFT else ord(c) for c in from_the_left]
    letters = [at(50 + 6 * n, 700, f"\\{code:03o}", font="Eastern") for n, code in enumerate(codes)]
    assert paragraphs("a.pdf", pdf("".join(letters[::step]))) == [expected]


spots = st.tuples(st.integers(1, 8), st.integers(1, 8))


@given(st.lists(spots, min_size=1, max_size=14, unique=True), st.lists(st.tuples(spots, spots)))
def test_no_layout_loses_a_word(words, boxes):
    page = "".join(
        at(60 * x, 14 * y + 400, f"{'Ww'[x % 2]}{x}{y}", font="Bold" if y > 6 else "Plain")
        for x, y in words
    )
    for (x, y), (width, height) in boxes:
        page += f"{60 * x - 5} {14 * y + 397} {60 * width} {14 * height} re S\n"
    seen = document("a.pdf", pdf(page)).model_dump_json().lower()
    assert [spot for spot in words if f"w{spot[0]}{spot[1]}" not in seen] == []


def test_no_more_pages_are_read_than_the_passages_that_are_wanted_need():
    [read] = read_here("a.pdf", pdf(*(at(50, 700, f"Rule {n} holds.") for n in range(9))), 2)
    assert [passage.place for passage in read.passages] == ["page 1", "page 2"]
    assert read.warnings == ("only the first 3 of its 9 pages were read",)
