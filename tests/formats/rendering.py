"""Random worksheets in random layouts, as text, Word and PDF."""

import textwrap
from dataclasses import dataclass
from random import Random

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from fpdf import FPDF

NAMES = ["Ana", "Mr. Bell", "Chidi", "Dr. Eze", "Fay", "Grandpa Hu", "Ivo", "Joy"]
DEEDS = ["found", "painted", "carried", "lost", "mended", "counted", "sold", "read", "chose"]
THINGS = ["a green kite", "3 eggs", "the old map", "a letter", "12 shells", "the answer", "a box of chalk", "the key"]
PLACES = ["by the mill", "at noon", "in 1998", "before school", "under the bridge", "on Friday", "for $2.50"]
TITLES = ["The Long Way Home", "A day at the fair", "Who Took the Map?", "SALT AND SAND"]
HEADS = ["Name: __________   Date: ______", "Hill Road School", "Read the passage, then answer the questions."]
LEADS = ["Questions", "Comprehension Check", "Choose the best answer for each question.", "Part B: Questions"]
KEY_HEADS = ["Answer Key", "ANSWERS", "Teacher's answer key", "Solutions:", "Mark Scheme"]
NUMBERS = ["{}.", "{})", "{}", "Q{}.", "Question {}:", "({})"]
LETTERS = [("{}.", "ABCD"), ("{})", "abcd"), ("({})", "abcd"), ("{}", "ABCD"), ("{}", "FGHJ"), ("({})", "1234")]


@dataclass
class Paragraph:
    text: str
    label: str = ""
    depth: int = 0
    is_heading: bool = False
    is_close: bool = False  # to the one above


def sentence(random):
    plain = f"{random.choice(NAMES)} {random.choice(DEEDS)} {random.choice(THINGS)} {random.choice(PLACES)}."
    return random.choice([plain, plain, plain, f'"Is it {random.choice(THINGS)}?" asked {random.choice(NAMES)}.'])


def question(random):
    """Its stem, options and key."""
    name, deed, thing, place = map(random.choice, (NAMES, DEEDS, THINGS, PLACES))
    kind, count = random.randrange(6), random.randint(3, 4)
    if kind == 0:
        return f"Who {deed} {thing} {place}?", (), name
    if kind == 1:
        return f"{name} {deed} _____ {place}.", (), thing
    if kind == 2:
        stem, options = f"According to the story, {name} {deed}", random.sample(THINGS, count)
    elif kind == 3:
        stem = f"Which sentence best shows why {name} {deed} {thing} {place}, and not {random.choice(PLACES)}?"
        options = [f"{each} {deed} {thing} {place}, and then went home." for each in random.sample(NAMES, count)]
    else:
        stem, options = f"Who {deed} {thing}?", random.sample(NAMES, count)
    return stem, tuple(options), random.randrange(count)


def worksheet(random: Random):
    """Its paragraphs, and each question as story, stem, options and key."""
    number_form = random.choice(NUMBERS)
    letter_form, letters = random.choice([each for each in LETTERS if each != (number_form, "1234")])
    key_place, story_form = random.choice(["list", "below", "star", "none"]), random.choice(["", "", "{}", "({})"])
    paragraphs = [Paragraph(text) for text in HEADS if random.random() < 0.5]
    expected, keys = [], []
    for passage in range(random.choice([1, 1, 2])):
        if passage or random.random() < 0.7:
            paragraphs.append(Paragraph(random.choice(TITLES), is_heading=True))
        story = [" ".join(sentence(random) for _ in range(random.randint(2, 6))) for _ in range(random.randint(2, 5))]
        paragraphs += [Paragraph(text, story_form.format(place)) for place, text in enumerate(story, start=1)]
        paragraphs += [Paragraph(random.choice(LEADS), is_heading=True)] * random.randrange(2)
        for _ in range(random.randint(2, 7)):
            stem, options, key = question(random)
            number, written = len(expected) + 1, letters[key] if options else key
            paragraphs.append(Paragraph(stem, number_form.format(number)))
            for place, option in enumerate(options):
                star = "*" * (key_place == "star" and place == key)
                paragraphs.append(Paragraph(option + star, letter_form.format(letters[place]), 1, is_close=True))
            paragraphs += [Paragraph(f"Answer: {written}", is_close=True)] * (key_place == "below")
            keys.append(Paragraph(written, f"{number}.", is_close=True))
            is_keyed = key_place in ("list", "below") or (key_place == "star" and options)
            expected.append((" ".join(story), stem, options, key if is_keyed else None))
    if key_place == "list":
        paragraphs += [Paragraph(random.choice(KEY_HEADS), is_heading=True), *keys]
    return paragraphs, expected


def write_text(paragraphs, random, path):
    width, is_spaced, indent = random.choice([50, 72, 10_000]), random.random() < 0.3, random.choice(["", "   "])
    lines = []
    for each in paragraphs:
        lines += [""] * (is_spaced or not each.is_close)
        margins = {"initial_indent": indent * each.depth, "subsequent_indent": indent * 2 * each.depth}
        lines += textwrap.wrap(f"{each.label} {each.text}".strip(), width, **margins)
    path.write_bytes(random.choice(["\n", "\r\n"]).join(lines).encode(random.choice(["utf-8", "utf-16"])))


def write_word(paragraphs, random, path):
    """Labels are typed, or stand in cells of their own, or are Word's automatic ones."""
    document, labels = docx.Document(), random.choice(["typed", "cells", "automatic"])
    document.sections[0].footer.paragraphs[0].text = "Autumn term"
    for place, each in enumerate(paragraphs):
        if each.is_heading:
            document.add_heading(each.text)
        elif each.label and labels == "cells":
            for cell, text in zip(document.add_table(1, 2).rows[0].cells, (each.label, each.text), strict=True):
                cell.text = text
        elif each.label and labels == "automatic":
            _number(document, document.add_paragraph(each.text), each.label, 100 + place)
        else:
            document.add_paragraph(f"{each.label} {each.text}".strip())
    document.save(path)


def _number(document, paragraph, label, definition):
    name = label.strip("().:Question ") if label[0] == "Q" else label.strip("().")
    form = "decimal" if name.isdigit() else "upperLetter" if name.isupper() else "lowerLetter"
    start = int(name) if name.isdigit() else ord(name.lower()) - ord("a") + 1
    level = f'<w:start w:val="{start}"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{label.replace(name, "%1")}"/>'
    numbering = document.part.numbering_part.element
    level = f'<w:lvl w:ilvl="0">{level}</w:lvl>'
    xml = f'<w:abstractNum {nsdecls("w")} w:abstractNumId="{definition}">{level}</w:abstractNum>'
    numbering.insert(0, parse_xml(xml))
    paragraph._p.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = numbering.add_num(definition).numId


def write_pdf(paragraphs, random, path):
    """In one or two columns, with a running header, page numbers and perhaps a watermark."""
    pdf = FPDF(unit="pt", format="letter")
    pdf.set_auto_page_break(False)
    font, size = random.choice(["helvetica", "times", "courier"]), random.choice([10, 12, 14])
    columns, leading, hangs = random.choice([1, 1, 2]), size * random.choice([1.2, 1.5]), random.random() < 0.5
    has_watermark, width, column, y = random.random() < 0.3, 500 / columns - 20, -1, 1000
    for each in paragraphs:
        margin = 15 * each.depth + (3 * size if hangs and 0 < len(each.label) < 5 else 0)
        text = each.text if margin > 15 else f"{each.label} {each.text}".strip()
        y += 0 if each.is_close else 0.7 * leading
        for place, line in enumerate(_wrap(pdf, font, size, text, width - margin)):
            y += leading
            if y > 720:
                column, y = (column + 1) % columns, 90
                if not column:
                    _add_page(pdf, font, has_watermark)
            left = 60 + column * 260
            pdf.set_font(font, "B" * each.is_heading, size)
            if margin > 15 and not place:
                pdf.text(left + 15 * each.depth, y, each.label)
            pdf.text(left + margin, y, line)
    pdf.output(path)


def _wrap(pdf, font, size, text, width):
    pdf.set_font(font, size=size)
    lines = [""]
    for word in text.split():
        is_full = pdf.get_string_width(f"{lines[-1]} {word}".strip()) > width
        lines[-1:] = [lines[-1], word] if is_full else [f"{lines[-1]} {word}".strip()]
    return lines


def _add_page(pdf, font, has_watermark):
    pdf.add_page()
    pdf.set_font(font, size=10)
    pdf.text(60, 45, "Spring Reading Review")
    pdf.text(300, 765, str(pdf.page))
    if has_watermark:
        with pdf.rotation(45, 200, 500):
            pdf.text(200, 500, "SAMPLE COPY")
