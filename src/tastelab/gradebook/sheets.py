"""Reads the roster's table from a file as a spreadsheet saves it: as CSV, as text or as .xlsx."""

import csv
import io
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from tastelab.archive import DAMAGE
from tastelab.errors import UserError

MAX_MB, MAX_ROWS, MAX_TITLE_ROWS = 20, 50_000, 20
SAVE_AS = 'save it from your spreadsheet as "CSV UTF-8" or as .xlsx'
OLD_EXCEL = b"\xd0\xcf\x11\xe0"  # How an .xls file starts, and any workbook with a password.
Rows = list[list[str]]
Score = Callable[[list[str]], int]  # How many of the wanted headings a row holds.


@dataclass(frozen=True)
class Sheet:
    name: str  # Its tab in a workbook, or "".
    header: list[str]  # Empty if no row holds a wanted heading.
    lines: list[tuple[int, list[str]]]  # The rows below the header, with their line numbers.


def read_sheets(path: Path, score: Score) -> list[Sheet]:
    """Return the file's tables. The row that scores highest is the header, so titles do no harm."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_MB * 2**20 + 1)
    except OSError as error:
        raise UserError(f"cannot read {path} ({error.strerror}); check --roster") from None
    if len(content) > MAX_MB * 2**20:
        raise UserError(f"{path} is larger than {MAX_MB} MB; keep only the list of students")
    if content.startswith(b"PK\x03\x04"):
        return [_sheet(name, rows, score) for name, rows in _workbook(path, content).items()]
    return [_text_sheet(path, as_text(path, content), score)]


def as_text(path: Path, content: bytes) -> str:
    """Return a file's text, in any of the encodings in which Excel saves CSV and text."""
    decoded = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if decoded is None or content.startswith(OLD_EXCEL):
        raise UserError(f"{path} is neither text nor an .xlsx workbook; {SAVE_AS}")
    return str(decoded).replace("\0", "")


def _sheet(name: str, rows: Rows, score: Score) -> Sheet:
    scores = list(map(score, rows[:MAX_TITLE_ROWS]))
    if not any(scores):
        return Sheet(name, [], list(enumerate(rows, 1)))
    top = scores.index(max(scores))
    return Sheet(name, rows[top], list(enumerate(rows, 1))[top + 1 :])


def _text_sheet(path: Path, text: str, score: Score) -> Sheet:
    def rows(separator: str, limit: int | None = None) -> Rows:
        lines = io.StringIO(text, newline=None)
        return list(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), limit))

    try:
        separator = max(",;\t|", key=lambda s: max(map(score, rows(s, MAX_TITLE_ROWS)), default=0))
        sheet = _sheet("", rows(separator), score)
    except csv.Error as error:
        raise UserError(f"{path} is not a CSV file ({error}); {SAVE_AS}") from None
    for number, row in sheet.lines if sheet.header else ():
        # A cell may have several lines, but not one that is a row in itself.
        inner = (line for cell in row for line in cell.splitlines()[1:])
        if any(line.count(separator) >= len(sheet.header) - 1 for line in inner):
            raise UserError(f"{path}, line {number} leaves a quote open; close it or remove it")
        if any(cell.strip() for cell in row[len(sheet.header) :]):
            raise UserError(
                f"{path}, line {number} has more cells than there are headings; "
                "put quotes around a name that holds a comma"
            )
    return sheet


def _workbook(path: Path, content: bytes) -> dict[str, Rows]:
    import openpyxl  # It is slow to import, and most rosters are text.

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are about styles and other parts that we skip.
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            tabs = [tab for tab in book.worksheets if tab.sheet_state == "visible"]
            for tab in tabs:
                tab.reset_dimensions()  # Some programs state a wrong size, which would hide rows.
            tables = {
                tab.title: [list(map(_shown, row)) for row in islice(tab.iter_rows(), MAX_ROWS + 1)]
                for tab in tabs
            }
    except (*DAMAGE, KeyError, SyntaxError, TypeError):  # An XML error is a SyntaxError.
        raise UserError(
            f"{path} is a zip or a workbook, but not a sound .xlsx; {SAVE_AS}"
        ) from None
    if any(any(rows[-1]) for rows in tables.values() if len(rows) > MAX_ROWS):
        raise UserError(f"{path} has more than {MAX_ROWS:,} rows; keep only the list of students")
    return tables


def _shown(cell: Any) -> str:
    """Return a cell as the spreadsheet shows it. A format of zeros pads an id to its length."""
    if isinstance(cell.value, int | float) and re.fullmatch("0+", cell.number_format):
        return f"{cell.value:0{len(cell.number_format)}.0f}"
    return "" if cell.value is None else str(cell.value)
