import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.adapters.formats.reading import document, paragraphs, saved, text_of
from tests.adapters.formats.test_office import fill

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def run(text, looks=""):
    return f'<w:r><w:rPr>{looks}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def box(state):
    data = f'<w:ffData><w:checkBox><w:default w:val="0"/>{state}</w:checkBox></w:ffData>'
    return f'<w:r><w:fldChar w:fldCharType="begin">{data}</w:fldChar></w:r>'


def math(tag, **parts):
    inside = "".join(f"<m:{k}><m:r><m:t>{v}</m:t></m:r></m:{k}>" for k, v in parts.items())
    return f"<m:{tag}>{inside}</m:{tag}>"


def word(*contents, file=None):
    file = file or docx.Document()
    for content in contents:
        file.element.body[-1].addprevious(parse_xml(f"<w:p {nsdecls('w', 'm')}>{content}</w:p>"))
    return saved(file)


def with_lists(levels, *overrides):
    """A list numbered 90, and one more on the same definition for each override."""
    file = docx.Document()
    listed = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (start, kind, text) in enumerate(levels)
    )
    parts = [f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{listed}</w:abstractNum>']
    for number, override in enumerate(("", *overrides), 90):
        own = f'<w:abstractNumId w:val="90"/>{override}'
        parts.append(f'<w:num {nsdecls("w")} w:numId="{number}">{own}</w:num>')
    file.part.numbering_part.element.extend(map(parse_xml, parts))
    return file


def item(depth, text, list_id=90, style="Normal"):
    numbering = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
    return f'<w:pPr><w:pStyle w:val="{style}"/>{numbering}</w:pPr>{run(text)}'


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (run("50 ") + symbol("Symbol", "F06D") + run("g"), "50 µg"),
        (symbol("Symbol", "F02D") + run("20 ") + symbol("Symbol", "B3"), "−20 ≥"),
        (run("5 ") + run("W", '<w:rFonts w:ascii="Symbol"/>'), "5 Ω"),
        (symbol("Wingdings", "F0A8") + run(" Yes ") + symbol("Wingdings", "F0FE"), "☐ Yes ☑"),
        (box("") + run(" Yes ") + box("<w:checked/>") + run(" No"), "☐ Yes ☑ No"),
        (run("2", "<w:dstrike/>") + run("5", "<w:strike/>") + run("40"), "~~25~~40"),
        (run("9", '<w:strike w:val="0"/>'), "9"),
        (run("$49") + run("1,2", '<w:vertAlign w:val="superscript"/>'), "$49^1,2"),
        (run("10") + run("-3", '<w:position w:val="8"/>'), "10^-3"),
        (f"<m:oMath>{math('f', num=3, den=5)}</m:oMath>", "3/5"),
        (f"<m:oMath>{math('f', num='a+b', den='2c')}</m:oMath>", "(a+b)/(2c)"),
        (f"<m:oMath><m:r><m:t>2</m:t></m:r>{math('f', num=1, den=2)}</m:oMath>", "2 1/2"),
        (f"<m:oMath>{math('sSup', e=10, sup=6)}</m:oMath>", "10^6"),
        (f"<m:oMath>{math('rad', deg='', e=2)}{math('d', e='x')}</m:oMath>", "√2(x)"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_paragraph_reads_as_word_shows_it(content, expected):
    read = document("a.docx", word(content))
    assert (text_of(read), read.warnings) == (expected, ())


def test_a_strike_that_comes_from_a_style_is_marked():
    file = docx.Document()
    file.styles.add_style("Old", WD_STYLE_TYPE.PARAGRAPH).font.strike = True
    file.styles.add_style("Gone", WD_STYLE_TYPE.CHARACTER).font.strike = True
    file.add_paragraph("Taxis are paid", "Old")
    file.add_paragraph("Pay ").add_run("25", "Gone")
    assert paragraphs("a.docx", saved(file)) == ["~~Taxis are paid~~", "Pay ~~25~~"]


def test_a_symbol_that_is_not_known_is_told():
    read = document("a.docx", word(run("Press ") + symbol("Webdings", "F034")))
    assert read.warnings == ("some symbols could not be identified",)


def test_clauses_have_the_numbers_that_word_shows():
    levels = [(4, "decimal", "%1"), (1, "decimal", "%1.%2"), (1, "lowerLetter", "(%3)")]
    clauses = [item(0, "Fees", style="Heading1"), item(1, "A"), item(1, "B"), item(2, "C")]
    clauses += [item(2, "D"), item(0, "End", style="Heading1"), item(1, "E"), item(2, "F")]
    read = document("a.docx", word(*clauses, file=with_lists(levels)))
    assert [(p.headings, p.text.split("\n\n")) for p in read.passages] == [
        (("4 Fees",), ["4.1 A", "4.2 B", "(a) C", "(b) D"]),
        (("5 End",), ["5.1 E", "(a) F"]),
    ]


def test_a_list_goes_on_counting_unless_it_is_restarted():
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride>'
    file = with_lists([(1, "upperRoman", "Article %1")], "", restart)
    data = word(item(0, "A"), item(0, "B", 91), item(0, "C", 92), item(0, "D", 92), file=file)
    assert paragraphs("a.docx", data) == [
        "Article I A",
        "Article II B",
        "Article IX C",
        "Article X D",
    ]


def test_a_bullet_that_is_a_box_keeps_its_meaning():
    data = word(item(0, "Signed"), file=with_lists([(1, "bullet", "☐")]))
    assert paragraphs("a.docx", data) == ["☐ Signed"]


@pytest.mark.parametrize("sign", ["bold", "no header row", "colon"])
def test_a_first_row_that_is_data_stays_data(sign):
    file = docx.Document()
    table = file.add_table(2, 2)
    colon = ":" * (sign == "colon")
    fill(table, [[f"Owner{colon}", "Finance"], [f"Approver{colon}", "Legal"]])
    for row in table.rows:
        row.cells[0].paragraphs[0].runs[0].bold = sign == "bold"
    if sign == "no header row":
        table._tbl.tblPr.find("{*}tblLook").set(docx.oxml.ns.qn("w:firstRow"), "0")
    assert paragraphs("a.docx", saved(file)) == ["Owner: Finance", "Approver: Legal"]


def test_a_page_header_is_read_and_a_page_number_is_not():
    file = docx.Document()
    file.sections[0].header.paragraphs[0].text = "Superseded"
    file.sections[0].footer.paragraphs[0].text = "Page 1 of 2"
    assert paragraphs("a.docx", word(run("Fees"), file=file)) == ["Fees", "Page header: Superseded"]


def test_footnotes_text_boxes_and_smartart_are_read_in_their_place():
    file = docx.Document()

    def relate(kind, xml):
        part = Part(
            PackURI(f"/word/{kind}.xml"), "application/xml", xml.encode(), file.part.package
        )
        return file.part.relate_to(part, f"{RELATIONSHIPS}/{kind}")

    note = f'<w:footnote w:id="2"><w:p>{run("Before tax")}</w:p></w:footnote>'
    relate("footnotes", f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>")
    key = relate("diagramData", f"<a:t {nsdecls('a')}><a:p><a:r><a:t>Ask</a:t></a:r></a:p></a:t>")
    graphic = (
        f'<a:graphicData {nsdecls("a", "r", "dgm")}><dgm:relIds r:dm="{key}"/></a:graphicData>'
    )
    data = word(
        run("$49") + '<w:r><w:footnoteReference w:id="2"/></w:r>',
        f"<w:r><w:pict><w:txbxContent><w:p>{run('Aside')}</w:p></w:txbxContent></w:pict></w:r>",
        f"<w:r><w:drawing>{graphic}</w:drawing></w:r>",
        file=file,
    )
    assert paragraphs("a.docx", data) == ["$49 (Before tax)", "Aside", "Ask"]


def test_an_embedded_object_is_told():
    embedded = '<w:r><w:object><o:OLEObject xmlns:o="urn:o"/></w:object></w:r>'
    assert "embedded object" in document("a.docx", word(run("Fee") + embedded)).warnings[0]
