import io
import zipfile
from datetime import date, datetime, timedelta
from decimal import Decimal

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from adapters.formats.xlsx_numbers import shown
from tests.adapters.formats.reading import document, paragraphs, saved, text_of, zipped


def fill(table, rows):
    for top, row in enumerate(rows):
        for left, text in enumerate(row):
            table.cell(top, left).text = text


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def test_word_keeps_headings_lists_and_tables_in_order():
    file = docx.Document()
    file.add_heading("Billing", 0)
    file.add_heading("Refunds", 1)
    file.add_paragraph("Ask", "List Number")
    table = file.add_table(3, 2)
    fill(table, [["Plan", "Days"], ["Pro", "30"], ["Max"]])
    table.cell(1, 1).merge(table.cell(2, 1))
    file.add_paragraph("Wait", "List Number")
    read = document("a.docx", saved(file))
    assert (read.title, read.passages[0].headings) == ("Billing", ("Refunds",))
    assert text_of(read) == "1. Ask\n\nPlan: Pro | Days: 30\n\nPlan: Max | Days: 30\n\n2. Wait"


def test_word_reads_as_with_tracked_changes_accepted_and_hidden_text_hidden():
    file = docx.Document()
    paragraph = f"""<w:p {nsdecls("w")}><w:del><w:r><w:delText>60</w:delText></w:r></w:del>
        <w:ins><w:r><w:t>30</w:t></w:r></w:ins>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>private</w:t></w:r></w:p>"""
    file.element.body.insert(0, parse_xml(paragraph))
    assert paragraphs("a.docx", saved(file)) == ["30"]


def test_slides_keep_their_number_tables_charts_and_notes():
    deck = pptx.Presentation()
    first, hidden, last = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(3))
    first.shapes.title.text, hidden.shapes.title.text = "Plans", "Private"
    hidden.element.set("show", "0")
    fill(first.shapes.add_table(2, 2, 0, 0, 99, 99).table, [["Plan", "Fee"], ["Pro", "9"]])
    first.notes_slide.notes_text_frame.text = "Before tax"
    chart = CategoryChartData()
    chart.categories = ["May"]
    chart.add_series("Sales", [4])
    last.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 99, 99, chart)
    read = document("a.pptx", saved(deck))
    assert [(p.place, p.headings, p.text) for p in read.passages] == [
        ("slide 1", ("Plans",), "Plan: Pro | Fee: 9\n\nNotes: Before tax"),
        ("slide 3", (), "Sales | May: 4"),
    ]
    assert read.warnings == ("slide 2 is hidden and was left out",)


@pytest.mark.parametrize("suffix", ["docx", "pptx", "xlsx"])
def test_a_file_saved_as_strict_open_xml_is_read(suffix):
    files = {"docx": docx.Document(), "pptx": pptx.Presentation(), "xlsx": workbook(["Fees"])}
    files["docx"].add_paragraph("Fees")
    files["pptx"].slides.add_slide(files["pptx"].slide_layouts[5]).shapes.title.text = "Fees"
    archive = zipfile.ZipFile(io.BytesIO(saved(files[suffix])))
    parts = {name: archive.read(name) for name in archive.namelist()}
    for kind in b"wordprocessingml presentationml spreadsheetml drawingml officeDocument".split():
        usual = b"http://schemas.openxmlformats.org/%b/2006/" % kind
        strict = b"http://purl.oclc.org/ooxml/%b/" % kind
        parts = {name: part.replace(usual, strict) for name, part in parts.items()}
    assert paragraphs(f"a.{suffix}", zipped(parts)) == ["Fees"]


def test_a_sheet_reads_as_the_person_saw_it():
    book = workbook(["Offers"], [], ["Plan", "Off", "Until"], ["Pro", 0.15, date(2024, 3, 1)])
    book.active.append(["Max", "=B4*2"])
    book.active["B4"].number_format = "0%"
    book.active["C4"].number_format = "d mmm yyyy"
    book.active.merge_cells("C4:C5")
    book.create_sheet("Private").sheet_state = "hidden"
    book["Private"].append(["Margins"])
    read = document("a.xlsx", saved(book))
    assert text_of(read).split("\n\n") == [
        "Offers",
        "Plan: Pro | Off: 15% | Until: 1 Mar 2024",
        "Plan: Max | Until: 1 Mar 2024",
    ]
    assert (read.passages[0].headings, read.passages[0].place) == (("Sheet",), "rows 4–5")
    assert read.warnings == (
        'sheet "Sheet": some formulas have no saved result',
        'sheet "Private" is hidden and was left out',
    )


def test_tables_that_share_a_sheet_keep_their_own_names():
    book = workbook(["Plan", "Fee"], ["Pro", 9], [], ["Max", 20], [], ["Land", "Tax"], ["DE", 19])
    assert paragraphs("a.xlsx", saved(book)) == [
        "Plan: Pro | Fee: 9",
        "Plan: Max | Fee: 20",
        "Land: DE | Tax: 19",
    ]


@pytest.mark.parametrize(
    ("value", "pattern", "expected"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (0.1255, "0.0%", "12.6%"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (-1234.5, "#,##0.00_);(#,##0.00)", "(1,234.50)"),
        (-5, "0;[Red]0", "-5"),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €"),
        (501, "00000", "00501"),
        (5551234, "000-0000", "555-1234"),
        (2_500_000, '0.0,,"M"', "2.5M"),
        (True, "General", "TRUE"),
        (datetime(2024, 3, 1), "mm-dd-yy", "2024-03-01"),
        (datetime(2024, 3, 1, 14, 5), "dd.mm.yyyy h:mm AM/PM", "01.03.2024 2:05 PM"),
        (timedelta(hours=36), "[h]:mm", "36:00"),
        (timedelta(minutes=-90), "[h]:mm", "-1:30"),
        (timedelta(minutes=90, seconds=5), "[H]:MM:SS", "1:30:05"),
        (timedelta(minutes=90, seconds=5), "[mm]:ss", "90:05"),
        (timedelta(minutes=2), "[ss]", "120"),
    ],
)
def test_a_value_is_shown_in_its_number_format(value, pattern, expected):
    assert shown(value, pattern) == expected


@given(st.decimals(-(10**9), 10**9, places=2))
def test_money_keeps_its_value(amount):
    assert Decimal(shown(float(amount), "#,##0.00").replace(",", "")) == amount


@given(st.floats() | st.integers() | st.datetimes(), st.text('0#?,.%;"\\[]$E+-ymdhs_*@/ '))
def test_no_number_format_costs_a_workbook(value, pattern):
    assert isinstance(shown(value, pattern), str)
