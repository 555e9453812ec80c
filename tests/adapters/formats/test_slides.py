from datetime import date

import pptx
import pytest
from lxml import etree
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.adapters.formats.reading import document, paragraphs, saved
from tests.adapters.formats.test_office import fill


@pytest.fixture
def deck():
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[5])
    return deck


def write(frame, *runs):
    for text, looks in runs:
        run = frame.paragraphs[0].add_run()
        run.text = text
        run.font._rPr.attrib.update(looks)


def test_raised_and_struck_text_is_marked_wherever_it_stands(deck):
    slide = deck.slides[0]
    cell = slide.shapes.add_table(1, 1, 0, 9, 9, 9).table.cell(0, 0)
    box = slide.shapes.add_textbox(0, 0, 9, 9)
    notes = slide.notes_slide.notes_text_frame
    for frame in (slide.shapes.title.text_frame, box.text_frame, cell.text_frame, notes):
        write(frame, ("$200", {"strike": "sngStrike"}), (" $49", {}), ("1", {"baseline": "30000"}))
    [passage] = document("a.pptx", saved(deck)).passages
    shown = "~~$200~~ $49^1"
    assert (passage.headings, passage.text) == ((shown,), f"{shown}\n\n{shown}\n\nNotes: {shown}")


def test_numbers_and_ticks_that_lead_a_paragraph_are_kept(deck):
    frame = deck.slides[0].shapes.add_textbox(0, 0, 9, 9).text_frame
    frame.text = "Ask\nPay\nSigned"
    first, second, third = (each._p.get_or_add_pPr() for each in frame.paragraphs)
    namespace = first.tag.removesuffix("pPr")
    for each in (first, second):
        etree.SubElement(each, f"{namespace}buAutoNum", type="alphaLcParenR", startAt="2")
    etree.SubElement(third, f"{namespace}buFont", typeface="Wingdings")
    etree.SubElement(third, f"{namespace}buChar", char="ü")
    assert paragraphs("a.pptx", saved(deck)) == ["b) Ask\nc) Pay\n✓ Signed"]


def test_a_shape_that_is_stored_twice_is_read_once(deck):
    box = deck.slides[0].shapes.add_textbox(0, 0, 9, 9)
    box.text = "Thirty days"
    namespace = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
    wrapper = etree.SubElement(box.element.getparent(), f"{namespace}AlternateContent")
    for name in ("Choice", "Fallback"):
        etree.SubElement(wrapper, namespace + name).append(box.element.__copy__())
    box.element.getparent().remove(box.element)
    assert paragraphs("a.pptx", saved(deck)) == ["Thirty days"]


def test_a_table_without_a_header_row_keeps_its_first_row(deck):
    table = deck.slides[0].shapes.add_table(2, 2, 0, 0, 9, 9).table
    table.first_row = False
    fill(table, [["Owner", "Finance"], ["Approver", "Legal"]])
    assert paragraphs("a.pptx", saved(deck)) == ["Owner: Finance", "Approver: Legal"]


def test_a_charts_dates_and_figures_are_in_its_formats(deck):
    data = CategoryChartData(number_format="0.0%")
    data.categories = [date(2026, 1, 1)]
    data.add_series("Churn", [0.035])
    deck.slides[0].shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 9, 9, data)
    assert paragraphs("a.pptx", saved(deck)) == ["Churn | 2026-01-01: 3.5%"]


def test_a_charts_grouped_categories_and_points_keep_their_labels(deck):
    grouped, points = CategoryChartData(), XyChartData()
    for year in ("2025", "2026"):
        category = grouped.add_category(year)
        category.add_sub_category("H1"), category.add_sub_category("H2")
    grouped.add_series("Sales", [1, 2, 3, 4])
    points.add_series("Load").add_data_point(10, 2.5)
    deck.slides[0].shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 9, 9, grouped)
    deck.slides[0].shapes.add_chart(XL_CHART_TYPE.XY_SCATTER, 0, 9, 9, 9, points)
    assert paragraphs("a.pptx", saved(deck)) == [
        "Sales | 2025 H1: 1 | 2025 H2: 2 | 2026 H1: 3 | 2026 H2: 4",
        "Load | 10: 2.5",
    ]
