"""A table in Markdown or HTML that is edited cell by cell, so that all else stays as its author wrote it."""

import html
import re
from dataclasses import dataclass

_TABLE = re.compile(r"(?:^[ \t]*\|.*(?:\n|\Z))+|<table.*?>(?s:.*?)</table>\n?", re.MULTILINE)
_HTML_CELL = re.compile(r"(?s)<t[dh]\b.*?>(.*?)</t[dh]>")
_MARKDOWN_CELL = re.compile(r"\|((?:\\.|[^|\n])*)")


def without_comments(text: str) -> str:
    """Everything else keeps its position."""
    return re.sub(r"(?s)<!--.*?-->", lambda comment: re.sub(r".", " ", comment[0]), text)


@dataclass
class Row:
    text: str
    is_html: bool
    before: str = ""  # what lies between it and the row above

    def _cells(self) -> list[re.Match[str]]:
        if self.is_html:
            return list(_HTML_CELL.finditer(without_comments(self.text)))
        *cells, last = _MARKDOWN_CELL.finditer(self.text)
        return [*cells, last] if last[1].strip() else cells

    def source(self, index: int) -> str:
        return "".join(self.text[slice(*cell.span(1))] for cell in self._cells()[index : index + 1])

    @property
    def values(self) -> list[str]:
        if self.is_html:
            return [" ".join(html.unescape(re.sub(r"<.*?>", " ", cell[1])).split()) for cell in self._cells()]
        return [without_comments(cell[1]).strip() for cell in self._cells()]

    def put(self, index: int, value: str) -> None:
        """A row that is too short gains cells."""
        while len(cells := self._cells()) <= index:
            end = cells[-1].end() if cells else len(self.text.rstrip()) - 1
            tag = "th" if "</th>" in self.text else "td"
            rest = self.text[end:] if self.is_html else "|\n"
            self.text = self.text[:end] + (f"<{tag}></{tag}>" if self.is_html else "| ") + rest
        start, end = cells[index].span(1)
        self.text = self.text[:start] + (value if self.is_html else f" {value} ") + self.text[end:]


@dataclass
class Table:
    span: tuple[int, int]  # in the text where it was found
    header: Row
    rule: Row | None  # of dashes, in Markdown
    body: list[Row]
    end: str

    def __str__(self) -> str:
        return "".join(row.before + row.text for row in (self.header, self.rule, *self.body) if row) + self.end

    @property
    def has_merged_cells(self) -> bool:
        return self.header.is_html and bool(re.search(r"(?i)\b(row|col)span\s*=", str(self)))

    def add_column(self, title: str) -> int:
        index = max(len(row.values) for row in (self.header, *self.body))
        self.header.put(index, title)
        for row in self.body:
            row.put(index, "-")
        if self.rule:
            for missing in range(len(self.rule.values), index + 1):
                self.rule.put(missing, "---")
        return index

    def insert(self, position: int) -> Row:
        """A new row of dashes."""
        count, is_html = len(self.header.values), self.header.is_html
        row = Row(f"<tr>{'<td>-</td>' * count}</tr>", True, "\n") if is_html else Row("| - " * count + "|\n", False)
        if position < len(self.body):  # after a <tbody>, say
            row.before, self.body[position].before = self.body[position].before, row.before
        self.body.insert(position, row)
        return row

    def remove(self, row: Row) -> None:
        position = next(index for index, other in enumerate(self.body) if other is row)
        del self.body[position]
        if position < len(self.body):
            self.body[position].before = row.before.rstrip() + self.body[position].before
        else:
            self.end = row.before.rstrip() + self.end


def first_table(text: str, start: int, end: int) -> Table | None:
    visible = without_comments(text)
    if not (found := _TABLE.search(visible, start, end)):
        return None
    is_html = found[0].startswith("<")
    rows, position = [], found.start()
    for row in re.compile(r"(?s)<tr\b.*?</tr>" if is_html else r".+\n?").finditer(visible, *found.span()):
        source = text[row.start() : row.end()]
        rows.append(Row(source if is_html else source.removesuffix("\n") + "\n", is_html, text[position : row.start()]))
        position = row.end()
    if not rows:
        return None
    header, *body = rows
    rule = body.pop(0) if body and not is_html and not body[0].text.strip("|-: \t\n") else None
    return Table(found.span(), header, rule, body, text[position : found.end()])
