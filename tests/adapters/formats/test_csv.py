import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.formats import tables
from adapters.formats.csv import read_table
from tests.adapters.formats.reading import cause, document, paragraphs, text_of

GROUPED = "Plan: Pro | Fee EU: 9 | Fee US: 8 | Tax EU: 2 | Tax US: 1"

cells = st.text('ab1é ,;"\n', max_size=12).map(lambda text: f"x{text}".strip())


@given(
    st.lists(st.tuples(cells, cells, cells), min_size=1, max_size=8),
    st.sampled_from(",;\t|"),
    st.sampled_from([[], [["Price list"], []], [["Price list", "", ""]]]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_table_comes_back_as_it_was_written(rows, delimiter, above, encoding):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([*above, ["A", "B", "C"], *rows])
    table = read_table(file.getvalue().encode(encoding))
    assert table.columns == ("A", "B", "C")
    read = list(table.rows)
    assert [row.cells for row in read] == rows
    assert read[0].number == len(above) + 2


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "Plan;Price\nPro;9,50\n;\n\nMax;20,00",
            ["Plan: Pro | Price: 9,50", "Plan: Max | Price: 20,00"],
        ),
        ("sep=;\nPlan;Price\nPro;9", ["Plan: Pro | Price: 9"]),
        ("Question\nWhy, then?\nHow", ["Question: Why, then?", "Question: How"]),
        ("Plan,Price\n,(EUR)\nPro,9", ["Plan: Pro | Price (EUR): 9"]),
        ("Plan,Fee,\nPlan,EU,US\nPro,9,8", ["Plan: Pro | Fee EU: 9 | Fee US: 8"]),
        (",Fee,,Tax,\nPlan,EU,US,EU,US\nPro,9,8,2,1", [GROUPED]),
        (",Fee,Fee,Tax,Tax\nPlan,EU,US,EU,US\nPro,9,8,2,1", [GROUPED]),
        ("```csv\nPlan,Price\nPro,9\n```\n", ["Plan: Pro | Price: 9"]),
        ("Prices include tax.\nAsk sales.", ["Prices include tax.", "Ask sales."]),
        ("Plan,Note\n,Soon\nPro,Now", ["Note: Soon", "Plan: Pro | Note: Now"]),
        ("Plan,2023,2024\nPro,8,9", ["Plan: Pro | 2023: 8 | 2024: 9"]),
        ("Plan,Price\nPro,9,extra", ["Plan: Pro | Price: 9 | extra"]),
    ],
)
def test_a_row_keeps_its_column_names(source, expected):
    assert paragraphs("a.csv", source) == expected


def test_a_first_row_of_figures_is_data_and_that_is_told():
    read = document("a.csv", "Pro,9.50\nMax,20")
    assert text_of(read) == "Pro | 9.50\n\nMax | 20"
    assert "not taken for column names" in read.warnings[0]


def test_an_open_quote_spoils_only_its_own_row():
    table = read_table(b'Plan,Note\nPro,"new\nMax,old\n')
    assert list(table.rows)[1].cells == ("Max", "old")
    assert table.warnings == ("row 2 opens a quote that is never closed",)


def test_a_very_long_cell_is_read_whole():
    assert text_of(document("a.csv", "Id,Note\n7," + "word " * 40_000)).count("word") == 40_000


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 3)
    assert "limit of 3 rows" in cause("a.csv", "a,b\n" * 4)
