import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.formats import archive
from adapters.formats.limits import MEGABYTE
from adapters.formats.reading import refusal
from core.knowledge.document import Document
from tests.adapters.formats.reading import cause, document, items, paragraphs, text_of, zipped

ID = "0123456789abcdef" * 2
SYNTAX = [
    *"\n\n\n \t#*`|<>[]{}\"',;:\\-=&", "word", "---\n", "```", "<table>", "<tr>", "<td>", "<h1>",
    "<pre>", "<li>", "<Tab ", "</", ".. note::", ".. x::", "::\n", "    ", "====\n", "1", "\ufeff",
]  # fmt: skip


@pytest.mark.parametrize("suffix", ["md", "mdx", "txt", "rst", "html", "csv"])
@settings(max_examples=30)
@given(parts=st.lists(st.sampled_from(SYNTAX), max_size=40))
def test_no_text_makes_a_reader_fail_or_lose_what_came_before(suffix, parts):
    read = document(f"a.{suffix}", "Opening\n\n" + "".join(parts))
    assert "Opening" in text_of(read)
    assert all(passage.text.strip() for passage in read.passages)


@pytest.mark.parametrize("suffix", ["pdf", "docx", "pptx", "xlsx", "zip"])
def test_a_file_that_is_not_what_its_name_says_is_named(suffix):
    assert "damaged" in cause(f"a.{suffix}", "<html>Not found</html>")


@pytest.mark.parametrize(
    ("name", "data", "said"),
    [
        ("a.doc", "x", "not a supported format: save it as DOCX"),
        ("a.md", " \n", "holds no text"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "protected by a password"),
        ("a.xlsx", zipped({"a.xml": '<!DOCTYPE a [<!ENTITY b "c">]>'}), "XML entities"),
        ("a.json", "[" * 5000, "nested too deeply"),
        ("a.zip", zipped({}), "an empty archive"),
        ("a.zip", zipped({"a.zip": zipped({"b.zip": zipped({})})}), "nested too deep"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_read_gives_its_cause(name, data, said):
    assert said in cause(name, data)


def test_a_file_is_refused_by_its_size_alone():
    assert refusal("a.pdf", 200 * MEGABYTE) == ""
    assert refusal("a.PDF", 200 * MEGABYTE + 1) == "larger than the limit of 200 MB"


@pytest.mark.parametrize("suffix", ["zip", "docx"])
def test_a_file_that_unpacks_out_of_all_proportion_is_refused(suffix):
    assert "100 times its size" in cause(f"a.{suffix}", zipped({"a.txt": b" " * 11 * MEGABYTE}))


def test_archives_within_an_archive_share_its_limits(monkeypatch):
    monkeypatch.setattr(archive, "MAX_MEMBERS", 5)
    part = zipped({"a.md": "A", "b.md": "B"})
    *read, refused = items("x.zip", zipped({"1.zip": part, "2.zip": part}))
    assert (len(read), refused.cause) == (2, "holds more than the limit of 5 files")


def test_colour_codes_and_unstorable_characters_are_taken_out():
    assert paragraphs("a.log", "\x1b[31mERR_TLS\x1b[0m re\xadfund\x07") == ["ERR_TLS refund"]


def test_a_notion_export_is_read_without_its_ids_and_doubles():
    part = {
        f"Wiki/Refunds {ID}.md": "Thirty days",
        f"Wiki/Plans {ID}.csv": "Name,Price\nPro,9",
        f"Wiki/Plans {ID}_all.csv": "Name,Price\nPro,9\nMax,20",
        "__MACOSX/._a.md": "x",
    }
    read = items("Export.zip", zipped({"Part-1.zip": zipped(part)}))
    assert [(each.title, text_of(each)) for each in read] == [
        ("Refunds", "Thirty days"),
        ("Plans", "Name: Pro | Price: 9\n\nName: Max | Price: 20"),
    ]


def test_a_confluence_export_is_read_without_its_frame():
    page = """<title>Support : Refunds</title><div id="breadcrumb-section">Home</div>
        <h1><span id="title-text">Support : Refunds</span></h1>
        <div id="main-content"><p>Thirty days</p></div><div id="footer">Generated</div>"""
    read = document("space.zip", zipped({"SUP/Refunds_12.html": page}))
    assert (read.path, read.title) == ("space.zip/SUP/Refunds_12.html", "Refunds")
    assert text_of(read) == "Thirty days"


def test_a_bad_member_does_not_stop_the_rest_or_leave_the_archive():
    files = {"a.pdf": "x", "secrets.txt": "x", ".env": "x", "../../b.md": "Beta"}
    assert [(each.path, isinstance(each, Document)) for each in items("x.zip", zipped(files))] == [
        ("x.zip/a.pdf", False),
        ("x.zip/secrets.txt", False),
        ("x.zip/b.md", True),
    ]
