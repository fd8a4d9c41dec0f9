"""HTML as Markdown: headings, lists, tables and quoted mail, without scripts or styles."""

import re
from html.parser import HTMLParser

from transcripts import limits
from transcripts.documents.tables import pipe_table
from transcripts.errors import UnreadableError

_HIDDEN = {"script", "style", "title", "template", "noscript", "svg", "nav"}
_HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
_PARAGRAPHS = {"p", "ul", "ol", "dl", "pre", "hr", "section", "article", "blockquote", "caption", *_HEADINGS}
_LINES = {"div", "br", "li", "dt", "dd", "header", "footer", "figcaption", "summary"}
# The standard parser rescans to the end of the file for each "<" that never closes.
_UNCLOSED = re.compile(r"<(?![^<>]*>|!--)")


def html_text(html: str) -> str:
    if html.count("<") > limits.MAX_TAGS:
        raise UnreadableError(f"holds more than {limits.MAX_TAGS:,} tags; save it as plain text")
    converter = _Converter()
    try:
        converter.feed(_UNCLOSED.sub("&lt;", _without_comments(html)))
        converter.close()
    except (AssertionError, ValueError):  # how the parser reports some malformed declarations
        raise UnreadableError("is damaged HTML; save it as plain text") from None
    return converter.markdown()


def _without_comments(html: str) -> str:
    first, *rest = html.split("<!--")
    return first + "".join(part.partition("-->")[2] for part in rest)


class _Converter(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self._lines: list[str] = []
        self._words: list[str] = []
        self._prefix = ""
        self._hidden_by: str | None = None
        self._depth = {"blockquote": 0, "table": 0, "pre": 0, "ul": 0, "ol": 0}
        self._rows: list[list[str]] = []

    def markdown(self) -> str:
        self._end_table()
        self._end_line()
        return "\n".join(self._lines).strip("\n")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._hidden_by is None and tag in _HIDDEN:
            self._hidden_by = tag
        if self._hidden_by:
            return
        self._break_at(tag)
        if tag in self._depth:
            self._depth[tag] += 1
            if self._depth[tag] > limits.MAX_NESTING:
                raise limits.too_deep()
        if self._depth["table"] == 1 and tag in ("tr", "td", "th"):
            self._end_cell()
            if tag == "tr" or not self._rows:
                self._rows.append([])
            if tag != "tr":
                self._rows[-1].append("")
        elif not self._rows and tag == "li":
            self._prefix = "  " * max(0, self._depth["ul"] + self._depth["ol"] - 1) + "- "
        elif not self._rows:
            self._prefix = _HEADINGS.get(tag, self._prefix)

    def handle_endtag(self, tag: str) -> None:
        if self._hidden_by:
            self._hidden_by = None if tag == self._hidden_by else self._hidden_by
            return
        if tag == "table" and self._depth[tag] == 1:
            self._end_table()
        if tag != "br":
            self._break_at(tag)
        if tag in self._depth:
            self._depth[tag] = max(0, self._depth[tag] - 1)

    def handle_data(self, data: str) -> None:
        if not self._hidden_by:
            self._words.append(data if self._depth["pre"] else data.replace("\n", " "))

    def _break_at(self, tag: str) -> None:
        is_break = tag in _PARAGRAPHS or tag in _LINES or tag == "table"
        if self._rows:
            self._words.append("\n" if is_break or tag == "tr" else " " if tag in ("td", "th") else "")
        elif is_break:
            self._end_line()
            in_list = self._depth["ul"] or self._depth["ol"]
            if tag not in _LINES and not in_list and self._lines and self._lines[-1]:
                self._lines.append("")

    def _end_line(self) -> None:
        for text in "".join(self._words).split("\n"):
            if text := " ".join(text.split()):
                self._lines.append("> " * self._depth["blockquote"] + self._prefix + text)
                self._prefix = ""
        self._words = []

    def _end_cell(self) -> None:
        if self._rows and self._rows[-1]:
            self._rows[-1][-1] += "".join(self._words)
            self._words = []
        else:
            self._end_line()

    def _end_table(self) -> None:
        self._end_cell()
        rows, self._rows = self._rows, []
        if len(rows) > 1 and any(len(row) > 1 for row in rows):
            quote = "> " * self._depth["blockquote"]
            self._lines += [quote + line for line in pipe_table(rows).split("\n")]
        else:  # a table used only for layout
            self._words = [cell + "\n" for row in rows for cell in row]
            self._end_line()
