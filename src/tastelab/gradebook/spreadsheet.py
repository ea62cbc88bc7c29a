"""Writes CSV files in which no text can run as a spreadsheet's formula."""

import csv
import io
import re
from collections.abc import Iterable

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029]+")
# Where the list separator is a semicolon, Excel starts a new cell after each one.
_FORMULA = re.compile(r'(^|[;\n])(?=[\s"]*[=+\-@＝＋－＠])')
_GUARD = re.compile(r"""(^|[;\n])'(?=[\s"']*[=+\-@＝＋－＠])""")


def as_csv(
    lines: Iterable[Iterable[str | float]], separator: str = ",", keep_lines: bool = False
) -> bytes:
    """Return the file. Unless `keep_lines` is set, each cell's text is put on one line."""
    text = io.StringIO()
    cells = ([_inert(cell, keep_lines) for cell in line] for line in lines)
    csv.writer(text, delimiter=separator).writerows(cells)
    return text.getvalue().encode("utf-8-sig", "backslashreplace")  # Excel needs the mark.


def without_guard(cell: str) -> str:
    """Return a cell's text without the quote marks that `as_csv` put before formulas."""
    return _GUARD.sub(r"\1", cell) if "'" in cell else cell


def _inert(cell: str | float, keep_lines: bool) -> str:
    if not isinstance(cell, str):
        return f"{cell:.10g}"
    text = cell.replace("\r\n", "\n") if keep_lines else cell.replace("\n", " ")
    return text and _FORMULA.sub(r"\1'", _CONTROL.sub(" ", text))
