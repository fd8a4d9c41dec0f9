"""Small Word and PDF files for tests."""

import io
import zipfile
from xml.sax.saxutils import escape

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr(name, content)
    return buffer.getvalue()


def word(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return zipped(
        "word/document.xml", f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
    )


def paragraph(text):
    return (
        "<w:p><w:r>"
        + "<w:br/>".join(f"<w:t>{escape(line)}</w:t>" for line in text.split("\n"))
        + "</w:r></w:p>"
    )


def pdf(*pages, password=None):
    """Each page is a list of lines. A tab moves to the next column."""
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    fonts = DictionaryObject(
        {NameObject("/F"): DictionaryObject({NameObject(k): NameObject(v) for k, v in font.items()})}
    )
    for lines in pages:
        page = writer.add_blank_page(600, 800)
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        stream = DecodedStreamObject()
        stream.set_data(
            "\n".join(
                f"BT /F 10 Tf {50 + 150 * column} {750 - 14 * row} Td ({cell}) Tj ET"
                for row, line in enumerate(lines)
                for column, cell in enumerate(line.split("\t"))
            ).encode()
        )
        page.replace_contents(stream)
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()
