import csv
import io

import aiohttp
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.formats.examples import read_examples
from adapters.web.desk.spreadsheet import COLUMNS, as_csv, cells
from core.errors import StorageError
from core.evaluation.scoring import Example
from tests.adapters.web.desk.staged import LINE

PIECES = [*"=+-@'\",;\t\r\n \u200b\ufeff＝1aé|", "SUM(", "TRUE"]
TEXTS = st.text() | st.lists(st.sampled_from(PIECES)).map("".join)


def read(data, delimiter=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter))


def exported(text):
    (row,) = read(as_csv([cells(LINE.but(question=text))]))
    return dict(zip(COLUMNS, row, strict=True))["question"]


@given(TEXTS)
def test_a_text_is_one_cell_that_starts_no_formula_and_loses_nothing(text):
    cell = exported(text)
    assert not cell.lstrip(" \t\r\n\u200b\ufeff").startswith(tuple("=+-@＝"))
    assert cell.replace("'", "") == text.replace("'", "")


@given(TEXTS, st.sampled_from(";\t"))
def test_no_formula_appears_where_the_file_is_cut_at_another_separator(text, separator):
    rows = read(as_csv([cells(LINE.but(question=text, answer=text))]), separator)
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "@SUM(", "-SUM("))]


@pytest.mark.parametrize("text", ["007", "1/2", "1e5", "March 3", "50%", "true", "'quoted'", "-"])
def test_what_would_become_a_number_or_a_date_is_marked_as_text(text):
    assert exported(text) == f"'{text}"


@pytest.mark.parametrize("text", ["", "30 days or 60?", "Steps:\n- Open Settings (top)", "a = b"])
def test_ordinary_text_is_left_as_it_is(text):
    assert exported(text) == text


async def test_a_long_export_is_streamed_whole(client, assistant):
    assistant.desk.lines = [LINE.but(id=f"r{n}", question="Größe?") for n in range(1500)]
    response = await client.get("/desk/export/runs")
    header, *rows = read(await response.read())
    assert response.headers["Transfer-Encoding"] == "chunked"
    assert response.content_disposition.filename == "redraft-runs.csv"
    assert (header, len(rows)) == ([*COLUMNS], 1500)
    assert rows[-1][:6] == [
        "r1499",
        "2027-01-15 12:00:00",
        "slack:C1",
        "answer",
        "corrected",
        "Größe?",
    ]


async def test_an_export_that_fails_never_passes_as_whole(client, assistant):
    assistant.desk.lines = [StorageError("The database is out of reach.")]
    assert (await client.get("/desk/export/runs")).status == 503
    assistant.desk.lines[:0] = [LINE] * 1500
    with pytest.raises(aiohttp.ClientPayloadError):
        await (await client.get("/desk/export/runs")).read()


@pytest.mark.parametrize("count", [1, 2])
async def test_eval_reads_back_the_exported_examples(client, assistant, count):
    examples = assistant.desk.held_examples = [
        Example(
            question='=Größe\u2028of "it",\nin 日本?',
            facts=("30 days; no more", "a | b"),
            documents=("a;b.md",),
            mode="reply",
            collection="channel:slack:C1",
            name="approved a1",
        ),
        Example(question="Do you ship to Norway?", name="gap g1"),
    ][:count]
    assert read_examples(await (await client.get("/desk/export/examples")).read()) == examples
