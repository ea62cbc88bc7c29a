"""Reads and writes decisions.csv, and the files of other staff that lie beside it."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from tastelab.errors import UserError
from tastelab.files import digest_of, write_atomically
from tastelab.gradebook.output import DECISIONS
from tastelab.gradebook.sheets import as_text
from tastelab.gradebook.spreadsheet import as_csv, without_guard

REQUIRED = ("student", "item", "value", "reason")
COLUMNS = (*REQUIRED, "submission", "by", "when", "basis", "overrules")
CANCEL = "cancel"  # The item of a row that only overrules another.
MAX_MB = 20


class Decision(Struct, frozen=True, gc=False):
    """One row of a decisions file, as text."""

    student: str
    item: str
    value: str
    reason: str
    submission: str = ""  # The submission that it is about, for the items that need one.
    by: str = ""
    when: str = ""
    basis: str = ""  # Digests of the work, and of any flags, that it was decided on.
    overrules: str = ""  # The ids of the decisions that it replaced.
    more: tuple[str, ...] = ()  # The cells of any columns that staff added.
    file: str = DECISIONS
    line: int = 0

    @property
    def id(self) -> str:
        """A name for it that stays the same when a spreadsheet saves the file."""
        return _id(self.student, self.item, self.value, self.reason, self.submission)

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"


@lru_cache(maxsize=2**15)
def stamp(*texts: str) -> str:
    """Return a short digest. Its letter keeps a spreadsheet from reading it as a number."""
    return "x" + digest_of(ascii(texts).encode())[:10]


@lru_cache(maxsize=2**16)
def _id(student: str, item: str, value: str, reason: str, submission: str) -> str:
    if re.fullmatch(r"\d*[.,]\d+", value):
        value = f"{float(value.replace(',', '.')):g}"
    return stamp(student.lstrip("0"), item, value, " ".join(reason.split()), submission)


class DecisionFile:
    """The rows of one file. Saving keeps its separator, and the columns that staff added."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.content = name, content
        self.separator = ","
        self.headings: list[str] = []  # Of the columns that staff added.
        self.rows: list[Decision] = []
        try:
            if content and (text := as_text(Path(name), content)).strip():
                self._read(text)
        except csv.Error as error:
            raise UserError(f'{name} is not a CSV file ({error}); save it as "CSV UTF-8"') from None

    def _read(self, text: str) -> None:
        for separator in ",;\t|":
            self.separator, lines = separator, _lines(text, separator)
            for _, cells in lines:  # A title may stand above the headings.
                if set(REQUIRED) <= set(header := [cell.casefold() for cell in cells]):
                    return self._read_rows(cells, header, lines)
        raise UserError(f"{self.name} has no headings; make its first line {','.join(REQUIRED)}")

    def _read_rows(
        self, headings: list[str], header: list[str], lines: Iterable[tuple[int, list[str]]]
    ) -> None:
        width = len(header)
        ours = {name: header.index(name) for name in COLUMNS if name in header}
        theirs = [n for n in range(width) if n not in ours.values()]
        self.headings = [headings[n] for n in theirs]
        for line, cells in lines:
            if not any(cells) or [cell.casefold() for cell in cells[:4]] == header[:4]:
                continue  # Files that were joined end to end repeat the headings.
            if any(cell.count("\n") and _holds_a_row(cell, self.separator) for cell in cells):
                raise UserError(f"{self.name}, line {line} leaves a quote open; close or remove it")
            if header[-1] == "reason":  # A reason that was typed with a comma and no quotes.
                cells[width - 1 :] = [f"{self.separator} ".join(filter(None, cells[width - 1 :]))]
            cells += [""] * (width - len(cells))
            more = (*(cells[n] for n in theirs), *cells[width:])
            values: dict[str, Any] = {name: cells[n] for name, n in ours.items()}
            self.rows.append(Decision(**values, more=more, file=self.name, line=line))

    def save(self, path: Path, rows: Iterable[Decision]) -> None:
        parts, line, saved = [as_csv([[*COLUMNS, *self.headings]], self.separator)], 2, []
        for row in rows:
            parts.append(
                _as_line((*structs.astuple(row)[: len(COLUMNS)], *row.more), self.separator)
            )
            saved.append(row if row.line == line else structs.replace(row, line=line))
            line += parts[-1].count(b"\n")
        write_atomically(path, content := b"".join(parts))
        self.content, self.rows = content, saved


@lru_cache(maxsize=2**16)
def _as_line(cells: tuple[str, ...], separator: str) -> bytes:
    return as_csv([cells], separator, keep_lines=True).removeprefix("\ufeff".encode())


def _lines(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        yield line, [without_guard(cell.strip("\ufeff").strip()) for cell in cells]
        line = reader.line_num + 1


def _holds_a_row(cell: str, separator: str) -> bool:
    """Return whether a cell of several lines has swallowed a row such as "0018,q2,9,why"."""
    gap = re.escape(separator)
    return bool(re.search(rf"\n[^\s{gap}]+{gap}[\w ]+{gap}(?! )[^\n{gap}]*{gap}", cell))


class DecisionFiles:
    """Every *decisions*.csv in the output folder. Only decisions.csv itself is ever written."""

    def __init__(self, out: Path) -> None:
        self.out = out
        self._files: dict[str, DecisionFile] = {}

    def read(self) -> list[Decision]:
        """Return the rows that stand, which are those that no other file's row overrules."""
        files = {}
        for path in filter(_is_read, self._beside()):
            if path.stat().st_size > MAX_MB * 2**20:
                raise UserError(f"{path} is past the limit of {MAX_MB} MB; move it elsewhere")
            # On a Mac or Windows, Decisions.csv is the same file as decisions.csv.
            own = self.out / DECISIONS
            name = DECISIONS if own.exists() and own.samefile(path) else path.name
            content, known = path.read_bytes(), self._files.get(name)
            files[name] = (
                known if known and known.content == content else DecisionFile(name, content)
            )
        self._files = files
        rows = [row for file in files.values() for row in file.rows]
        if len(files) > 1:
            rows = _not_overruled(rows)
        return [row for row in rows if row.item != CANCEL]

    def passed_over(self) -> list[Path]:
        """Return the files that look like decisions, by name or by headings, but are not read."""
        return [path for path in self._beside() if not _is_read(path) and _may_decide(path)]

    def _beside(self) -> list[Path]:
        """Return the folder's files, without those that a Mac or a spreadsheet adds."""
        return [path for path in sorted(self.out.glob("[!.~]*")) if path.is_file()]

    def change(self, add: Sequence[Decision], remove: Collection[Decision]) -> list[Decision]:
        """Change decisions.csv as `read` last found it, and return the rows that were removed."""
        file = self._files.setdefault(DECISIONS, DecisionFile(DECISIONS, b""))
        gone = {row.id for row in remove}
        kept, removed = list[Decision](), list[Decision]()
        for row in file.rows:
            (removed if row.id in gone else kept).append(row)
        file.save(self.out / DECISIONS, [*kept, *add])
        return removed


def _is_read(path: Path) -> bool:
    return "decisions" in path.name.casefold() and path.suffix.casefold() == ".csv"


def _may_decide(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(300).replace(b"\0", b"").lower()  # The zeros are UTF-16's.
    return "decision" in path.name.casefold() or all(word.encode() in start for word in REQUIRED)


def _not_overruled(rows: list[Decision]) -> list[Decision]:
    overruled_by = defaultdict(list)
    for row in rows:
        for other in row.overrules.split():
            overruled_by[other].append(row)
    # If two rows overrule each other, both stand, and they show as a disagreement.
    return [
        row
        for row in rows
        if not any(
            winner.file != row.file and winner.id not in row.overrules and winner.id != row.id
            for winner in overruled_by.get(row.id, ())
        )
    ]
