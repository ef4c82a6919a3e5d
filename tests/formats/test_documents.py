import zipfile
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import RGBColor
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


SAVED = Path(__file__).parent / "saved_by_libreoffice"


@pytest.mark.parametrize("name", ["text_box.docx", "columns.docx", "columns.pdf", "line_numbers.pdf"])
def test_files_that_another_program_saved(name):
    """Each has a header and footer, hidden text, questions in two columns, a grid, and a key that runs sideways."""
    sheet = read_sheet(SAVED / name)
    paragraphs = sheet.story.split("\n\n")
    assert [(each.split()[0], len(each.split())) for each in paragraphs] == [("Wren", 36), ("One", 39), ("In", 30)]
    assert "the twenty-one steps" in paragraphs[0]
    assert [(item.number, item.question.options[item.key]) for item in sheet.items] == [
        ("1", "Her uncle"),
        ("2", "her uncle had hurt his ankle"),
        ("3", "Some crabs"),
        ("4", "In the sea"),
        ("5", "False"),
        ("6", "True"),
    ]
    assert (sheet.items[4].question.text, sheet.notes) == ("The lamp went out in June.", [])
    assert "Harbour School, autumn term" in sheet.skipped
    starts = [sheet.story[label.start :][:5] for label in sheet.items[0].labels if label.name == "5"]
    assert starts == (["wall."] if name == "line_numbers.pdf" else [])


def test_a_workbook_that_another_program_saved():
    found = [(item.question.options, item.key) for item in read_sheet(SAVED / "prices.xlsx").items]
    assert found == [(("$2.50", "$3.00"), 0), (("25.00%", "50.00%"), 1), (("2", "1"), 1)]


def test_word_as_it_shows(tmp_path):
    def run(text, setting=""):
        return f'<w:r><w:rPr>{setting}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'

    box, ticked = (f'<w:r><w:sym w:font="Wingdings" w:char="{code}"/></w:r>' for code in ("F06F", "F0FE"))
    document = docx.Document()
    for content in [
        f"<w:moveFrom>{run('Al sat. ')}</w:moveFrom>{run('Mo ran. ')}<w:moveTo>{run('Al sat.')}</w:moveTo>",
        f"<w:ins>{run('He fed')}</w:ins><w:del>{run(' the')}</w:del>{run(' secret', '<w:vanish/>')}{run(' it.')}",
        run("1. Mo ") + run("    ", '<w:u w:val="single"/>') + run(" away."),
        box + run(" sat") + "<w:r><w:tab/></w:r>" + ticked + run(" ran"),
    ]:
        document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w')}>{content}</w:p>"))
    grid = [["", "True", "False"], ["Mo ran.", "\u2713", ""], ["Al ran.", "", "X"]]
    for row, texts in zip(document.add_table(3, 3).rows, grid, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.save(tmp_path / "sheet.docx")
    sheet = read_sheet(tmp_path / "sheet.docx")
    assert sheet.story == "Mo ran. Al sat.\n\nHe fed it."
    assert [(item.question.text, item.question.options, item.key) for item in sheet.items] == [
        ("Mo _____ away.", ("sat", "ran"), 1),
        ("Mo ran.", ("True", "False"), 0),
        ("Al ran.", ("True", "False"), 1),
    ]


def draw(path, *pages):
    """Each page is a list of texts, with their places in points."""
    pdf = FPDF(unit="pt")
    pdf.set_font("helvetica")
    for texts in pages:
        pdf.add_page()
        for left, top, text in texts:
            pdf.text(left, top, text) if isinstance(text, str) else pdf.image(text, left, top, 400)
    pdf.output(path)
    return path


def test_columns_that_are_drawn_across_the_page_and_line_end_hyphens(tmp_path):
    left = ["Mo lived by a pond at the end", "of a long lane, and every morn-", "ing he carried a bag of his well-"]
    left += ["baked crusts down to the edge", "of the water, where he sat on a"]
    right = ["stone and waited for the duck,", "who was old and a little deaf,", "and who came only when he had"]
    right += ["rung the bell that hung from a", "post among the reeds."]
    rows = [(x, 100 + 14 * row, column[row]) for row in range(5) for x, column in ((60, left), (300, right))]
    sheet = read_sheet(draw(tmp_path / "sheet.pdf", [*rows, (60, 200, "1. What did Mo carry?")]))
    assert " ".join(sheet.story.split()) == " ".join(left + right).replace("morn- ", "morn").replace("- ", "-")
    assert [item.question.text for item in sheet.items] == ["What did Mo carry?"]


def test_a_scanners_footer_is_no_text_and_a_scanned_page_is_named(tmp_path):
    scan = [(50, 50, Image.new("L", (9, 9))), (50, 815, "Scanned with Scanner")]
    with pytest.raises(InputError, match="probably a scan"):
        read_sheet(draw(tmp_path / "scan.pdf", scan))
    sheet = read_sheet(draw(tmp_path / "part.pdf", scan, [(50, 200, "1. Who fed the duck?")]))
    assert sheet.notes == ["These pages are pictures, so any text on them is not read: 1."]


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


def write_pdf(path, *pages):
    """Each page is a list of lines, as their left edge, baseline, type size and text."""
    pdf = FPDF(unit="pt")
    for lines in pages:
        pdf.add_page()
        for left, foot, size, text in lines:
            pdf.set_font("helvetica", size=size)
            pdf.text(left, foot, text)
    pdf.output(path)
    return read_sheet(path)


def rows_from(foot, text):
    return [(70, foot + 14 * place, 11, line) for place, line in enumerate(text.split("\n"))]


PRINTED = "1. What did Mo carry?\nA. Crusts\nB. A net\n2. Where did Mo live?\nA. In town\nB. By a pond"


def test_a_narrow_column_wraps_below_a_wide_title_and_a_key_may_be_small(tmp_path):
    story = (
        "The boy lived at the end of a long lane, and\nMo was his name. He carried crusts to the\nducks every morning."
    )
    title, key = (250, 90, 16, "Mo and the Duck"), (70, 500, 8, "Answers: 1. A 2. B")
    sheet = write_pdf(tmp_path / "a.pdf", [title, *rows_from(115, story), *rows_from(200, PRINTED), key])
    assert (essentials(sheet), [item.key for item in sheet.items]) == ((story.replace("\n", " "), ASKED), [0, 1])


def test_the_pages_before_passage_1_are_front_matter(tmp_path):
    front = rows_from(200, "The department gives schools these tools. Teachers may use them in class.")
    sheet = write_pdf(tmp_path / "a.pdf", front, [*rows_from(120, f"Passage 1\n{STORY}"), *rows_from(200, PRINTED)])
    assert essentials(sheet) == (STORY, ASKED)


@pytest.mark.parametrize(("opener", "is_front_matter"), [("Read the story.", True), ("Now read the story.", False)])
def test_an_earlier_page_that_no_question_is_about_is_left_out_with_a_warning(tmp_path, opener, is_front_matter):
    front = "Schools may copy these pages."
    sheet = write_pdf(
        tmp_path / "a.pdf", rows_from(200, front), [*rows_from(120, f"{opener}\n{STORY}"), *rows_from(200, PRINTED)]
    )
    assert essentials(sheet) == (STORY if is_front_matter else f"{front} {STORY}", ASKED)
    assert [front in note for note in sheet.notes] == [True] * is_front_matter


@pytest.mark.parametrize("label", ["Item {}", "{}."])
def test_a_questions_number_at_the_top_of_a_page_is_no_header(tmp_path, label):
    pages = [
        [(70, 70, 11, label.format(number)), *rows_from(95, f"{question}\nA. {first}\nB. {second}")]
        for number, question, (first, second) in ASKED
    ]
    assert essentials(write_pdf(tmp_path / "a.pdf", rows_from(200, STORY), *pages)) == (STORY, ASKED)


def test_a_table_of_keys_in_small_print(tmp_path):
    rows = [("Item", "Standard", "Key"), ("1", "RL.1", "A"), ("2", "RL.2", "B")]
    table = [(70 + 90 * x, 500 + 12 * y, 8, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    story = [row for place in range(3) for row in rows_from(120 + 28 * place, STORY)]
    sheet = write_pdf(tmp_path / "a.pdf", [*story, *rows_from(300, PRINTED), *table])
    assert [item.key for item in sheet.items] == [0, 1]


@pytest.mark.parametrize(("setting", "value"), [("bold", True), ("underline", True), ("highlight_color", 7)])
def test_the_one_option_that_stands_out_is_the_key(tmp_path, setting, value):
    document = docx.Document()
    document.add_paragraph(STORY)
    for place, (number, question, options) in enumerate(ASKED):
        document.add_paragraph(f"{number}. {question}")
        runs = [document.add_paragraph(f"{letter}. ").add_run(text) for letter, text in zip("AB", options, strict=True)]
        setattr(runs[place].font, setting, value)
    document.save(tmp_path / "a.docx")
    sheet = read_sheet(tmp_path / "a.docx")
    assert ([item.key for item in sheet.items], len(sheet.notes)) == ([0, 1], 1)


@pytest.mark.parametrize(
    "written",
    [
        "1. What did Mo carry?\n    1. **Crusts**\n    1. A net\n"
        "1. Where did Mo live?\n    1. In town\n    1. **By a pond**",
        PRINTED.replace("net", "net\n\n<details><summary>Show answer</summary>A</details>\n")
        + "\n\n<details>\n<summary>Answer</summary>\n\n**Answer:** B\n</details>",
    ],
)
def test_markdown_as_it_is_shown(tmp_path, written):
    (tmp_path / "a.md").write_text(f"---\nauthor: Ana Roy\n---\n\n{STORY}\n\n{written}")
    sheet = read_sheet(tmp_path / "a.md")
    assert (essentials(sheet), [item.key for item in sheet.items]) == ((STORY, ASKED), [0, 1])


def test_an_answer_in_another_colour_than_the_text_is_the_key(tmp_path):
    document = docx.Document()
    document.styles["Normal"].font.color.rgb = RGBColor(50, 50, 50)
    document.add_paragraph(STORY)
    document.add_paragraph("crust: the edge of a loaf")
    document.add_heading("Check your understanding")
    for number, question, options in ASKED:
        document.add_paragraph(f"{number}. {question}")
        document.add_paragraph().add_run(options[0]).font.color.rgb = RGBColor(255, 0, 0)
    document.save(tmp_path / "a.docx")
    sheet = read_sheet(tmp_path / "a.docx")
    assert [item.answers for item in sheet.items] == [("Crusts",), ("In town",)]
    assert "Check your understanding" in sheet.skipped
    assert sheet.notes == ["A line in colour, underlined or highlighted below an open question is read as its key."]
