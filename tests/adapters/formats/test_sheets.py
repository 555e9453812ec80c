import csv
import io
from datetime import datetime, time, timedelta
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Alignment, Font
from openpyxl.utils.datetime import CALENDAR_MAC_1904, to_excel

from adapters.formats import format_for, tables
from adapters.formats.content import UnreadableError
from adapters.formats.headers import GridRow
from adapters.formats.regions import regions
from adapters.formats.xlsx_numbers import displayed
from tests.adapters.formats.reading import document, paragraphs, saved
from tests.adapters.formats.test_office import workbook

PARTS = [["Part", "Colour", "Finish"], ["Hinge", "Black", "Matt"], ["Latch", "Steel", "Dull"]]
PARTS_READ = [
    "Part: Hinge | Colour: Black | Finish: Matt",
    "Part: Latch | Colour: Steel | Finish: Dull",
]


def table_file(suffix, rows):
    if suffix == "xlsx":
        return saved(workbook(*rows))
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue().encode()


def test_struck_raised_and_symbol_text_is_marked():
    price = CellRichText(TextBlock(InlineFont(strike=True), "25"), " 40")
    price.append(TextBlock(InlineFont(vertAlign="superscript"), "1"))
    book = workbook(["Code", "Fee", "Live"], ["NM-10", 9, "û"], ["NM-25", price, "ü"])
    book.active["A2"].font = book.active["B2"].font = Font(strike=True)
    book.active["C2"].font = book.active["C3"].font = Font(name="Wingdings")
    assert paragraphs("a.xlsx", saved(book)) == [
        "Code: ~~NM-10~~ | Fee: ~~9~~ | Live: ✗",
        "Code: NM-25 | Fee: ~~25~~ 40^1 | Live: ✓",
    ]


def test_what_a_sheet_shows_otherwise_than_it_is_read_is_told():
    book = workbook(*PARTS)
    book.active.conditional_formatting.add("A2", FormulaRule(["B2>1"], font=Font(strike=True)))
    book.active.row_dimensions[3].hidden = True
    hidden, rule = document("a.xlsx", saved(book)).warnings
    assert "hidden rows" in hidden
    assert "conditional format strikes" in rule


@pytest.mark.parametrize("is_merged", [True, False])
def test_a_value_across_columns_belongs_to_each(is_merged):
    book = workbook(["Plans"], ["Feature", "Basic", "Team"], ["Email", "Yes"], ["Seats", 3, 20])
    book.active.merge_cells("A1:C1")
    if is_merged:
        book.active.merge_cells("B3:C3")
    else:
        for name in ("B3", "C3"):
            book.active[name].alignment = Alignment(horizontal="centerContinuous")
    assert paragraphs("a.xlsx", saved(book)) == [
        "Plans",
        "Feature: Email | Basic: Yes | Team: Yes",
        "Feature: Seats | Basic: 3 | Team: 20",
    ]


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ([["Order", "A-77", "Buyer", "West"], []], ["Order: A-77 | Buyer: West"]),
        ([["Seller", "Acme", "Buyer", "West"], []], ["Seller: Acme | Buyer: West"]),
        ([["Seller", "Acme"], ["Buyer", "West"], []], ["Seller: Acme", "Buyer: West"]),
        ([["Seller:", "Acme"], ["Buyer:", "West"]], ["Seller: Acme", "Buyer: West"]),
        (
            [["Order"], ["No.", "A-77", "Buyer", "West"], ["Due", "May", "By", "Air"], []],
            ["Order", "No.: A-77 | Buyer: West", "Due: May | By: Air"],
        ),
    ],
)
def test_a_form_above_a_table_names_none_of_its_columns(suffix, form, expected):
    assert paragraphs(f"a.{suffix}", table_file(suffix, form + PARTS)) == expected + PARTS_READ


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_an_empty_row_under_the_names_changes_nothing(suffix):
    assert paragraphs(f"a.{suffix}", table_file(suffix, [PARTS[0], [], *PARTS[1:]])) == PARTS_READ


def test_tables_side_by_side_keep_their_own_names():
    book = workbook(["Plan", "Fee", None, "Land", "Fee"], ["Pro", 9, None, "DE", 19])
    assert paragraphs("a.xlsx", saved(book)) == ["Plan: Pro | Fee: 9", "Land: DE | Fee: 19"]


@pytest.mark.parametrize("style", ["serial", "from 1904", "ISO"])
def test_dates_and_times_are_read_however_they_are_stored(style):
    book = workbook(["On", "At", "For"], [datetime(2026, 3, 9), time(14, 5), timedelta(hours=36)])
    book.active["A2"].number_format = "mm-dd-yy"
    book.iso_dates = style == "ISO"
    if style == "from 1904":
        book.epoch = CALENDAR_MAC_1904
    assert paragraphs("a.xlsx", saved(book)) == ["On: 2026-03-09 | At: 14:05:00 | For: 36:00:00"]


@given(
    st.datetimes(datetime(1900, 1, 1), datetime(9000, 1, 1)).map(lambda d: d.replace(microsecond=0))
)
def test_a_stored_moment_comes_back_as_it_was(moment):
    assert displayed(repr(to_excel(moment)), "yyyy-mm-dd hh:mm:ss") == str(moment)


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_a_table_past_the_limit_is_refused_before_any_row_is_read(suffix, monkeypatch):
    monkeypatch.setattr(tables, "MAX_CELLS", 299)
    data = table_file(suffix, [[n, "a", "b"] for n in range(100)])
    with pytest.raises(UnreadableError, match="299 cells"):
        next(iter(next(format_for(f"a.{suffix}").read(data)).blocks))


def test_a_tables_rows_are_taken_only_as_they_are_needed():
    endless = (GridRow(n, {0: f"a{n}", 1: "b"}) for n in count(1))
    first = next(regions(lambda: endless))
    assert next(tables.table_of(first).blocks()).cells[1] == "b"
