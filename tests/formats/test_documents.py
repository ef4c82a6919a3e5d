import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from fpdf import FPDF
from PIL import Image

from fsr import InputError, LimitError
from fsr.formats import read_sheet

STORY = "Mo lived by a pond at the end of a long lane. Every morning he carried a bag of crusts down to the water."
ASKED = [("1", "What did Mo carry?", ("Crusts", "A net")), ("2", "Where did Mo live?", ("In town", "By a pond"))]


def essentials(sheet):
    return " ".join(sheet.story.split()), [
        (item.number, item.question.text, item.question.options) for item in sheet.items
    ]


def test_word_with_automatic_numbering(tmp_path):
    document = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="%{level + 1}."/></w:lvl>'
        for level, kind in enumerate(["decimal", "upperLetter"])
    )
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{levels}</w:abstractNum>'))
    list_id = numbering.add_num(90).numId
    document.sections[0].header.paragraphs[0].text = "Oak Lane School"
    document.add_heading("Mo and the Duck")
    Image.new("L", (9, 9)).save(tmp_path / "duck.png")
    document.add_picture(str(tmp_path / "duck.png"))
    document.add_paragraph(STORY)
    for _, question, options in ASKED:
        for level, text in [(0, question), *((1, option) for option in options)]:
            numbered = document.add_paragraph(text)._p.get_or_add_pPr().get_or_add_numPr()
            numbered.get_or_add_ilvl().val, numbered.get_or_add_numId().val = level, list_id
    document.save(tmp_path / "sheet.docx")
    sheet = read_sheet(tmp_path / "sheet.docx")
    assert (essentials(sheet), sheet.items[1].letters) == ((STORY, ASKED), ("A", "B"))


def test_pdf_and_markdown(tmp_path):
    questions = "\n".join(f"{number}. {text}\na) {first}\nb) {second}" for number, text, (first, second) in ASKED)
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("helvetica", size=14)
    pdf.multi_cell(0, text=f"Name: ______\nMo and the Duck\n\n{STORY}\n\n{questions}", align="L")
    pdf.output(tmp_path / "sheet.pdf")
    (tmp_path / "sheet.md").write_text(
        f"# Mo\n\n{STORY.replace('pond', '*pond*')}\n\n## Questions\n{questions.replace('Mo', '**Mo**')}"
    )
    assert (
        essentials(read_sheet(tmp_path / "sheet.pdf"))
        == essentials(read_sheet(tmp_path / "sheet.md"))
        == (STORY, ASKED)
    )


def test_a_scan_is_refused(tmp_path):
    Image.new("L", (99, 99)).save(tmp_path / "scan.pdf")
    with pytest.raises(InputError, match="probably a scan"):
        read_sheet(tmp_path / "scan.pdf")


@pytest.mark.parametrize("name", ["huge.docx", "huge.xlsx"])
def test_an_archive_that_unpacks_too_large_is_refused(tmp_path, name):
    with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(53_000_000))
    with pytest.raises(LimitError, match="50 MB"):
        read_sheet(tmp_path / name)


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx", "a.pdf", "a.json", "a.txt"])
def test_a_damaged_file_is_named(tmp_path, name):
    (tmp_path / name).write_bytes(b"PK\x03\x04\0\0\0\x81\xff")
    with pytest.raises(InputError, match=name):
        read_sheet(tmp_path / name)
